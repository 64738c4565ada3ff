"""Run by `test_a_full_disk`. Each piece of work is tried with a little more room each time, until it fits."""

import os
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from eval.faults.school import COURSE, enrol, found_school, open_school
from eval.faults.workloads import Booking, Chat, Ingest
from tests.campus.world import Clock
from tests.serving import chat, serving
from tutor_app.cli import main
from tutor_app.outages import explain_outage
from tutor_app.settings import Settings


class Disk:
    def __init__(self, folder):
        folder.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "none", folder], check=True)
        self.folder, self.filler = folder, folder / "filler"

    def fill(self, leaving=0):
        self.free()
        with self.filler.open("wb") as filler, suppress(OSError):
            os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(self.folder).free - leaving)

    def free(self):
        self.filler.unlink(missing_ok=True)


def squeeze(disk, home, workload, stride):
    """Each failure is explained and leaves the work done or not done. Returns how many there were."""
    workload.prepare(home)
    failures = 0
    for step in range(workload.steps):
        for room in range(0, 2**23, stride):
            disk.fill(leaving=room)
            try:
                (workload.retry if room else workload.take)(home, step)
                break
            except Exception as error:
                assert "full" in (explain_outage(error) or ""), repr(error)
                failures += 1
            finally:
                disk.free()
                home.clock.advance(minutes=13)  # Past any claim on the outbox that could not be given up.
            assert workload.may_be_left(workload.found(home), step), (workload.found(home), room)
        assert workload.found(home) == workload.expected(step + 1), (workload.found(home), step)
    return failures


def complaint(*arguments):
    sys.argv = ["tutor", *map(str, arguments)]
    try:
        main()
    except SystemExit as ending:
        return ending.code


def run(folder):
    disk = Disk(folder / "disk")
    os.environ["TUTOR_HOME"] = str(disk.folder / "home")
    with closing(open_school(Settings())) as home:
        home.clock = Clock()
        found_school(home)
        assert squeeze(disk, home, Ingest("course"), 2**17)
        assert squeeze(disk, home, Booking("booker"), 2**13)
        assert squeeze(disk, home, Chat("talker"), 2**14)

        with serving(home) as served:
            client = served.client(enrol(home, "ada").id)
            disk.fill()
            refused = client.post("/api/chat", json={"message": "What is a glacier? " * 400})
            disk.free()
            assert "Try again" in refused.text and (
                refused.status_code == 503 or '"status": 503' in refused.text
            )
            assert chat(client, "What is a glacier?", course=COURSE)["citations"]

    disk.fill(leaving=2**16)
    assert "full" in complaint("backup", disk.folder / "backup.zip")
    assert not list(disk.folder.glob("*backup*"))
    disk.fill()
    assert "full" in complaint("students", "add", "bo", "--name", "Bo", "--course", COURSE)
    disk.free()
    assert not complaint("doctor")


if __name__ == "__main__":
    run(Path(sys.argv[1]))
