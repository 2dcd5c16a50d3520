"""Places a job, runs it as a node's pbs_mom would, and delivers its output at the end."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from server import Refusal, read_options

KILL_DELAY_SECONDS = 2


def find_places(server, job, jobs):
    """A node and GPUs for each chunk, or None while there is no room."""
    taken = [place for other in jobs.values() if other["state"] == "R" for place in other["places"]]
    places = []
    for chunk in job["chunks"]:
        for name, node in server.settings["nodes"].items():
            here = [place for place in taken if place["node"] == name]
            gpus = [gpu for gpu in range(node["gpus"])
                    if not any(gpu in place["gpus"] for place in here)]
            if (not node["down"] and chunk["host"] in (None, name)
                    and set(chunk["tags"]) <= set(node["tags"])
                    and all(place["node"] != name for place in places)
                    and chunk["gpus"] <= len(gpus)
                    and chunk["cores"] + sum(place["cores"] for place in here) <= node["cores"]):
                places.append(chunk | {"node": name, "gpus": gpus[:chunk["gpus"]][::-1]})
                break
        else:
            return None
    return places


def task_environment(server, job, node_number):
    """What any process of the job gets. Nothing else of the submitter's environment arrives."""
    place = job["places"][node_number]
    variables = job["variables"] | {
        "HOME": str(server.folder / "home"), "PATH": f"{server.folder}/bin:/usr/bin:/bin",
        "PBS_ENVIRONMENT": "PBS_BATCH", "PBS_JOBID": job["id"], "PBS_JOBNAME": job["name"],
        "PBS_QUEUE": job["queue"], "PBS_O_WORKDIR": job["workdir"], "PBS_NODENUM": str(node_number),
    } | server.say({"PBS_VERSION": "TORQUE-6.1.3", "PBS_NUM_PPN": str(place["cores"])},
                   {"PBS_JOBDIR": str(server.folder / "home"), "NCPUS": str(place["cores"])})
    if job["index"] is not None:
        variables[server.say("PBS_ARRAYID", "PBS_ARRAY_INDEX")] = str(job["index"])
    if place["gpus"] and server.is_torque and server.settings["sets_visible_devices"]:
        variables["CUDA_VISIBLE_DEVICES"] = ",".join(map(str, place["gpus"]))
    return variables


def start_script(server, job, spool):
    variables = task_environment(server, job, 0) | {"PBS_NODEFILE": str(spool / "nodes")}
    (spool / "nodes").write_text(
        "".join(f"{place['node']}\n" * place["slots"] for place in job["places"]))
    if server.is_torque:
        variables["PBS_GPUFILE"] = str(spool / "gpus")
        lines = [f"{place['node']}-gpu{gpu}\n" for place in job["places"] for gpu in place["gpus"]]
        if lines:
            (spool / "gpus").write_text("".join(lines))
    script = spool / "script"
    script.write_text(job["script"])
    script.chmod(0o700)
    joined = job["options"].get("-j") == "oe"
    with open(spool / "o", "ab") as out, open(spool / ("o" if joined else "e"), "ab") as err:
        # A shell is fed the script's name, and stays as the job's top process.
        return subprocess.Popen(["/bin/bash", "-c", '"$0"; exit', script], env=variables,
                                cwd=job["options"].get("-d", variables["HOME"]), stdout=out,
                                stderr=err, start_new_session=True)


def signal_session(session, number):
    for entry in os.listdir("/proc"):
        with contextlib.suppress(OSError):
            if entry.isdigit() and os.getsid(int(entry)) == session:
                os.kill(int(entry), number)
                yield entry


def end_session(session):
    list(signal_session(session, signal.SIGTERM))
    deadline = time.monotonic() + KILL_DELAY_SECONDS
    while list(signal_session(session, 0)) and time.monotonic() < deadline:
        time.sleep(0.1)
    list(signal_session(session, signal.SIGKILL))


def supervise(server, job, spool):
    """Gives the job's exit status."""
    shell = start_script(server, job, spool)
    try:
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return shell.wait(0.2)
            with server.jobs() as jobs:
                if jobs[job["id"]]["deleted"]:
                    return 256 + signal.SIGTERM
            if (used := int(time.time() - job["started"])) > job["seconds"]:
                with open(spool / "o", "a", encoding="utf-8") as out:
                    out.write(f"=>> PBS: job killed: walltime {used} exceeded limit {job['seconds']}\n")
                return server.say(-11, -29)
    finally:
        shell.terminate()
        shell.wait()
        end_session(shell.pid)


def output_path(server, job, stream):
    member = "" if job["index"] is None else f"{server.say('-', '.')}{job['index']}"
    name = job["options"].get(f"-{stream}")
    if name is None:
        name = f"{job['name']}.{stream}{job['number']}{member}"
    elif server.is_torque:
        name = name.replace("$PBS_JOBID", job["id"]) + member
    return Path(job["workdir"], name.replace("^array_index^", str(job["index"])))


def deliver(server, job, spool):
    """False if some output could not be copied. It is lost, and the job's status does not show it."""
    delivered = True
    for stream in "o" if job["options"].get("-j") == "oe" else "oe":
        path = output_path(server, job, stream)
        try:
            if server.is_torque and " " in str(path):
                raise OSError
            # Not the mode too: the path may be /dev/null, and the tests may run as root.
            shutil.copyfile(spool / stream, path)
        except OSError:
            delivered = False
    return delivered


def is_over_user_limit(server, job, jobs):
    """All jobs are one user's."""
    limit = server.settings["queues"].get(job["queue"], {}).get("max_user_run")
    running = sum(other["state"] == "R" and other["queue"] == job["queue"] for other in jobs)
    return limit is not None and running >= limit


def heed_parents(server, job, jobs):
    if job["state"] != "H" or not job["parents"] or None in job["parents"]:
        return
    parents = [jobs[name] for name in job["parents"]]
    # Torque takes a job that was deleted before its start for a success.
    failed = [parent for parent in parents
              if parent["ended"] and parent["exit_status"] not in server.say((0, None), (0,))]
    if failed:
        job.update(state="C", ended=time.time(), deleted=True, exit_status=server.say(271, None),
                   comment=f"Job deleted as result of dependency on job {failed[0]['id']}")
    elif all(parent["ended"] for parent in parents):
        job.update(state="Q", depend=None)


def run_job(server, job_id):
    while True:
        with server.jobs() as jobs:
            job = jobs[job_id]
            heed_parents(server, job, jobs)
            if job["ended"] is not None:
                return
            if (job["state"] == "Q" and not is_over_user_limit(server, job, jobs.values())
                    and (places := find_places(server, job, jobs))):
                job.update(state="R", places=places, started=time.time())
                break
        time.sleep(0.2)
    spool = server.folder / "spool" / job_id
    spool.mkdir(parents=True)
    status = supervise(server, job, spool)
    delivered = deliver(server, job, spool)
    with server.jobs() as jobs:
        jobs[job_id].update(state="C", ended=time.time(), delivered=delivered,
                            exit_status=256 - status if -10 < status < 0 else status)


def detach(server, job_id):
    if os.fork() != 0:
        return
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(server.folder / "mom.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    os.closerange(3, 1024)
    run_job(server, job_id)
    sys.exit(0)


def pbsdsh(server, arguments):
    """A task gets neither its caller's environment, folder and streams, nor a say in the status."""
    options, command = read_options(arguments, server.say("n:u", "n:"))
    options = dict(options)
    if not server.is_torque and "--" not in arguments:
        raise Refusal("Usage: pbsdsh [-c copies][-s][-v][-o] -- program [args...]", 1)
    with server.jobs() as jobs:
        job = jobs[os.environ["PBS_JOBID"]]
    slots = [number for number, place in enumerate(job["places"])
             for _ in range(1 if "-u" in options else place["slots"])]
    if "-n" in options:
        slots = [slots[int(options["-n"])]]
    with open(server.folder / "spool" / job["id"] / "o", "ab") as out:
        tasks = [subprocess.Popen(command, env=task_environment(server, job, number), stdout=out,
                                  stderr=out, cwd=server.folder / "home") for number in slots]
    for number, task in enumerate(tasks):
        if task.wait() != 0:
            print(f"pbsdsh: task {number} exit status {task.returncode}",
                  file=server.say(sys.stderr, sys.stdout))
