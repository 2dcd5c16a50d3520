"""Reads a request from the directives and the command line, and queues it."""

import os
import re
import shlex
import sys
import time
from pathlib import Path

from mom import detach
from server import Refusal, read_options

LETTERS = "A:e:hj:k:l:m:M:N:o:q:r:S:v:VW:"


def read_directives(script):
    words = []
    for line in map(str.strip, script.splitlines()):
        if line.startswith("#PBS"):
            words += shlex.split(line[4:], comments=True)
        elif line and not line.startswith(("#", ":")):
            break
    return words


def refuse(server, torque, pbspro):
    raise Refusal(*server.say((f"submit error ({torque[0]})", torque[1]), pbspro))


def read_chunks(server, resources):
    """What the job wants of each node."""
    chunks = []
    for part in resources.get(server.say("nodes", "select"), "1").split("+"):
        first, *rest = part.split(":")
        keys = dict(key.split("=", 1) for key in [first, *rest] if "=" in key)
        known = server.say({"ppn", "gpus"}, {"ncpus", "ngpus", "mpiprocs", "mem", "host", "gpu_type"})
        unknown = sorted(keys.keys() - known)
        if unknown or keys.get("gpus") == "0":
            refuse(server, ("Command syntax invalid MSG=Invalid Syntax", 27),
                   (f"Unknown resource: {' '.join(unknown)}", 187))
        cores = int(keys.get("ppn", keys.get("ncpus", 1)))
        chunks += [{
            "host": server.say(None if first.isdigit() else first, keys.get("host")),
            "tags": server.say([key for key in rest if "=" not in key],
                               [keys["gpu_type"]] if "gpu_type" in keys else []),
            "cores": cores,
            "gpus": int(keys.get("gpus", keys.get("ngpus", 0))),
            "slots": server.say(cores, int(keys.get("mpiprocs", 1))),
        }] * (int(first) if first.isdigit() else 1)
    return chunks


def read_indices(server, options):
    text = options.get(server.say("-t", "-J"))
    if text is None:
        return [None]
    indices = []
    for part in text.partition("%")[0].split(","):
        bounds = re.fullmatch(server.say(r"(\d+)(?:-(\d+))?()", r"(\d+)-(\d+)(?::(\d+))?"), part)
        if not bounds or (not server.is_torque and int(bounds[1]) >= int(bounds[2])):
            raise Refusal(f"illegal {server.say('-t', '-J')} value", 2)
        indices += range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1, int(bounds[3] or 1))
    if not server.is_torque and options.get("-r") == "n":
        raise Refusal(" cannot submit non-rerunable Array Job", 2)
    return indices


def check_limits(server, job):
    queue = server.settings["queues"].get(job["queue"])
    if queue is None:
        refuse(server, ("Unknown queue MSG=requested queue not found", 172), ("Unknown queue", 170))
    if job["seconds"] > queue["max_seconds"]:
        refuse(server, ("Job exceeds queue resource limits MSG=cannot satisfy queue max walltime "
                        "requirement", 190),
               ("Job violates queue and/or server resource limits", 188))
    # PBS Pro lets such a job wait for ever.
    nodes = server.settings["nodes"]
    fits = all(any(chunk["host"] in (None, name) and chunk["cores"] <= node["cores"]
                   and chunk["gpus"] <= node["gpus"] for name, node in nodes.items())
               for chunk in job["chunks"])
    if server.is_torque and not fits:
        raise Refusal("submit error (Job exceeds queue resource limits MSG=cannot locate feasible "
                      "nodes (nodes file is empty, all systems are busy, or no nodes have the "
                      "requested feature))", 190)


def read_parents(server, request):
    """Holds the job for those of -W depend=afterok:ID,afterokarray:ID[]."""
    request["parents"] = []
    name, _, conditions = request["options"].get("-W", "").partition("=")
    for kind, *ids in (text.split(":") for text in conditions.split(",") if name == "depend"):
        for word in ids:
            members = server.find(word)
            ended = all(member["ended"] for member in members)
            good = all(member["exit_status"] == 0 for member in members)
            if (not members or kind != server.say("afterokarray" if "[]" in word else "afterok", "afterok")
                    or (ended and server.say(good and "[]" not in word, not good))):
                refuse(server, ("Invalid Job Dependency", 208), ("Invalid job dependency", 1))
            # Torque never hears again of a job that has ended.
            request["parents"] += [None] if ended and not good else [member["id"] for member in members]
            request.update(state="H", depend=conditions)


def read_request(server, arguments):
    letters = LETTERS + server.say("d:t:", "J:P:")
    given, operands = read_options(arguments, letters)
    script = Path(operands[0]).read_bytes().decode() if operands else sys.stdin.read()
    if "\r\n" in script:
        raise Refusal(server.say(" script is written in DOS/Windows text format",
                                 "script contains cr, lf"), 1)
    pairs = read_options(read_directives(script), letters)[0] + given
    options = dict(pairs)
    resources = dict(item.partition("=")[::2] for option, value in pairs if option == "-l"
                     for item in value.split(","))
    name = options.get("-N", Path(operands[0]).name if operands else "STDIN")
    if not re.fullmatch(server.say(r"[!-~]{1,256}", r"[\w.+-]{1,230}"), name):
        raise Refusal("illegal -N value", 2)
    seconds = 0
    for field, unit in zip(resources.get("walltime", "1:00:00").split(":")[::-1], (1, 60, 3600, 86400)):
        seconds += int(field) * unit
    passed = dict(item.partition("=")[::2] for item in options.get("-v", "").split(",") if item)
    return {
        "name": name, "script": script, "options": options, "seconds": seconds, "arguments": arguments,
        "queue": options.get("-q", "batch"), "chunks": read_chunks(server, resources),
        "workdir": os.getcwd(), "variables": (dict(os.environ) if "-V" in options else {}) | passed,
        "state": "H" if "-h" in options else "Q", "places": [], "deleted": False,
        "started": None, "ended": None, "exit_status": None, "delivered": None,
        "submitted": time.time(), "resources": resources,
    }


def qsub(server, arguments):
    request = read_request(server, arguments)
    indices = read_indices(server, request["options"])
    check_limits(server, request)
    read_parents(server, request)
    with server.jobs() as jobs:
        number = len({job["number"] for job in jobs.values()})
        ids = [f"{number}{'' if index is None else [index]}.head" for index in indices]
        for job_id, index in zip(ids, indices):
            jobs[job_id] = request | {"id": job_id, "number": number, "index": index}
    for job_id in ids:
        detach(server, job_id)
    print(ids[0] if indices == [None] else f"{number}[].head")
