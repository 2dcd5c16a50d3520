"""The stand-in's settings and job records."""

import contextlib
import fcntl
import getopt
import json
import re
import time


class Refusal(Exception):
    def __init__(self, message, status):
        super().__init__(message)
        self.message, self.status = message, status


def read_options(arguments, letters):
    try:
        return getopt.getopt(arguments, letters)
    except getopt.GetoptError as error:
        raise Refusal(f"invalid option -- '{error.opt}'", 2) from error


def walltime_text(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.settings = json.loads((folder / "server.json").read_text())
        self.is_torque = self.settings["scheduler"] == "torque"

    def say(self, torque, pbspro):
        return torque if self.is_torque else pbspro

    @contextlib.contextmanager
    def jobs(self):
        """All jobs by id, locked; changes to them are saved."""
        with open(self.folder / "jobs.json", "a+", encoding="utf-8") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            before = file.read()
            jobs = json.loads(before or "{}")
            yield jobs
            if (after := json.dumps(jobs)) != before:
                file.truncate(0)
                file.write(after)

    def known_jobs(self):
        """Those that are not yet forgotten. An array is kept until its last member has ended."""
        with self.jobs() as jobs:
            oldest = time.time() - self.settings["keep_seconds"]
            kept = {job["number"] for job in jobs.values()
                    if job["ended"] is None or job["ended"] > oldest}
            return [job for job in jobs.values() if job["number"] in kept]

    def find(self, word):
        """The job that an id means, or the members of an array."""
        parts = re.fullmatch(r"(\d+)(?:\[(\d*)\])?(?:\.head)?", word)
        return [job for job in self.known_jobs()
                if parts and job["number"] == int(parts[1])
                and (parts[2] is None) == (job["index"] is None)
                and parts[2] in (None, "", str(job["index"]))]
