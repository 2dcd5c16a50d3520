"""qstat, qselect, qdel and pbsnodes."""

import getpass
import re
import sys
import time

from mom import is_over_user_limit, output_path
from server import Refusal, read_options, walltime_text

NO_HISTORY = "PBS is not configured to maintain job history"


def print_record(heading, attributes, indent="    ", width=78):
    print(heading)
    for key, value in attributes.items():
        if value is not None:
            line = f"{indent}{key} = {value}"
            print("\n\t".join(line[start:start + width] for start in range(0, len(line), width)))
    print()


def name_of(server, job):
    is_member = server.is_torque and job["index"] is not None
    return f"{job['name']}-{job['index']}" if is_member else job["name"]


def array_id(job):
    return re.sub(r"\[\d+\]", "[]", job["id"])


def request_of(server, job):
    chunks = job["chunks"]
    return {"Resource_List.nodect": len(chunks)} | server.say(
        {"Resource_List.nodes": job["resources"].get("nodes")},
        {"Resource_List.ncpus": sum(chunk["cores"] for chunk in chunks),
         "Resource_List.ngpus": sum(chunk["gpus"] for chunk in chunks) or None})


def print_job(server, job):
    ended = job["ended"] is not None
    substate = 91 if job["deleted"] else 93 if job["exit_status"] else 92
    no_room = server.say("Not enough of the right type of nodes are available",
                         "Insufficient amount of resource: ngpus (R: 3 A: 2 T: 7)")
    if job["state"] == "Q" and is_over_user_limit(server, job, server.known_jobs()):
        no_room = f"User has reached queue {server.say('', job['queue'] + ' ')}running job limit."
    print_record(f"Job Id: {job['id']}", {
        "Job_Name": name_of(server, job),
        "Job_Owner": f"{getpass.getuser()}@head",
        "resources_used.walltime":
            walltime_text(int(job["ended"] - job["started"])) if ended and job["started"] else None,
        "job_state": server.say("C", "F") if ended else job["state"],
        "queue": job["queue"],
        "ctime": time.ctime(job["submitted"]),
        "Error_Path": f"head:{output_path(server, job, 'e')}",
        "Join_Path": job["options"].get("-j", "n"),
        "Output_Path": f"head:{output_path(server, job, 'o')}",
        **request_of(server, job),
        "exec_host": "+".join(f"{place['node']}/0" for place in job["places"]) or None,
        "exec_gpus": server.say("+".join(f"{place['node']}-gpu/{gpu}" for place in job["places"]
                                         for gpu in place["gpus"]) or None, None),
        "Resource_List.walltime": walltime_text(job["seconds"]),
        "substate": substate if ended and not server.is_torque else None,
        "Variable_List": f"PBS_O_QUEUE={job['queue']},PBS_O_WORKDIR={job['workdir']},PBS_O_HOST=head",
        server.say("submit_args", "Submit_arguments"): " ".join(job["arguments"]),
        "comment": f"Not Running: {no_room}" if job["state"] == "Q" else job.get("comment"),
        "depend": job.get("depend"),
        server.say("exit_status", "Exit_status"): job["exit_status"],
        server.say("start_time", "stime"): job["started"] and time.ctime(job["started"]),
        server.say("comp_time", "obittime"): time.ctime(job["ended"]) if ended else None,
        **({} if job["delivered"] is not False else server.say(
            {"sched_hint": "Unable to copy files back - please see the mother superior's log for exact details."},
            {"Stageout_status": 0})),
    })


def print_array(server, members):
    """PBS Pro shows an array as a job of its own."""
    job = members[0] | {"id": array_id(members[0]), "ended": None, "exit_status": None}
    if all(member["ended"] for member in members):
        job.update(ended=time.time(), exit_status=int(any(m["exit_status"] for m in members)))
    elif any(member["started"] for member in members):
        job["state"] = "B"
    print_job(server, job)


def qstat_job(server, word, options):
    members = server.find(word)
    if not members:
        raise Refusal(f"Unknown Job Id {server.say('Error ', '')}{word}", 153)
    if not server.is_torque and "-x" not in options and all(job["ended"] for job in members):
        raise Refusal(f"{word} Job has finished, use -x or -H to obtain historical job information", 35)
    if "[]" in word and not server.is_torque:
        print_array(server, members)
    if "[]" in word and "-t" not in options:
        members = server.say(server.known_jobs(), [])
    for job in members:
        print_job(server, job)


def for_each_id(command, words, act):
    """Goes on after a fault, and gives the status of the last one."""
    status = 0
    for word in words:
        try:
            act(word)
        except Refusal as refusal:
            print(f"{command}: {refusal.message}", file=sys.stderr)
            status = refusal.status
    return status


def qstat(server, arguments):
    options, words = read_options(arguments, server.say("BQft1", "BQftwx"))
    options = dict(options)
    if "-B" in options:
        return print_record("Server: head", {"server_state": "Active", "default_queue": "batch",
                                             "query_other_jobs": True})
    if "-Q" in options:
        for name, queue in server.settings["queues"].items():
            print_record(f"Queue: {name}", {
                "queue_type": "Execution",
                "resources_max.walltime": walltime_text(queue["max_seconds"]),
                "max_user_run": queue.get("max_user_run"),
                "enabled": True, "started": True})
        return 0
    if "-x" in options and not server.settings["keep_seconds"]:
        raise Refusal(NO_HISTORY, 0)
    if not words:
        for job in server.known_jobs():
            if not job["ended"]:
                print_job(server, job)
    return for_each_id("qstat", words, lambda word: qstat_job(server, word, options))


def qselect(server, arguments):
    options = dict(read_options(arguments, server.say("N:u:", "N:u:x"))[0])
    if "-x" in options and not server.settings["keep_seconds"]:
        raise Refusal(NO_HISTORY, 0)
    found = [server.say(job["id"], array_id(job)) for job in server.known_jobs()
             if options.get("-N") in (None, name_of(server, job))
             and (server.is_torque or "-x" in options or not job["ended"])]
    for job_id in dict.fromkeys(found):
        print(job_id)


def qdel_job(server, word):
    members = server.find(word)
    if not members:
        raise Refusal(server.say("nonexistent job id: ", "Unknown Job Id ") + word, 153)
    if all(job["ended"] for job in members):
        raise Refusal(*server.say(
            (f"Request invalid for state of job MSG=invalid state for job - COMPLETE {word}", 170),
            (f"Job has finished {word}", 35)))
    with server.jobs() as jobs:
        for job in (jobs[member["id"]] for member in members):
            job["deleted"] = job["deleted"] or job["ended"] is None
            if job["state"] in "QH":
                job.update(state="C", ended=time.time())


def qdel(server, arguments):
    return for_each_id("qdel", arguments, lambda word: qdel_job(server, word))


def pbsnodes(server, arguments):
    read_options(arguments, "a")
    for name, node in server.settings["nodes"].items():
        tags = ",".join(node["tags"]) or None
        held = [(job["id"], place) for job in server.known_jobs() if job["state"] == "R"
                for place in job["places"] if place["node"] == name]
        owners = [job_id for job_id, place in held for _ in range(place["cores"])]
        print_record(name, server.say({
            "state": "down" if node["down"] else "free",
            "np": node["cores"],
            "properties": tags,
            "jobs": ",".join(f"{core}/{job_id}" for core, job_id in enumerate(owners)) or None,
            "status": None if node["down"] else f"opsys=linux,physmem=24681188kb,ncpus={node['cores']}",
            "gpus": node["gpus"] or None,
        }, {
            "Mom": name,
            "state": "state-unknown,down" if node["down"] else "free",
            "resources_available.gpu_type": tags,
            "resources_available.host": name,
            "resources_available.mem": None if node["down"] else "24681188kb",
            "resources_available.ncpus": node["cores"],
            "resources_available.ngpus": node["gpus"] or None,
            "resources_assigned.ncpus": len(owners),
            "resources_assigned.ngpus": sum(len(place["gpus"]) for _, place in held),
        }), indent="     ", width=10_000)
