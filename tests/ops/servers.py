"""A real PostgreSQL and a real Chroma server, on loopback, each in a folder of its own."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import httpx
import psycopg

from tests.campus.servers import free_port
from tests.programs import require
from tests.serving import wait_until

PASSWORD = "correct-horse"


class Server:
    """It keeps its port and its data when it is stopped and started."""

    stop_signal = signal.SIGKILL

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = self.launch(stdout=log, stderr=log, cwd=self.folder)
        wait_until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)

    @contextmanager
    def away(self):
        self.stop()
        try:
            yield
        finally:
            self.start()


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # No clean shutdown: it recovers from its log, as after a crash.

    def __init__(self, folder):
        super().__init__(folder)
        initdb = require("initdb", *sorted(glob("/usr/lib/postgresql/*/bin/initdb"), reverse=True))  # noqa: PTH207
        self.programs = Path(initdb).resolve().parent
        self.account = {"user": "nobody"} if os.geteuid() == 0 else {}  # It will not run as root.
        (folder / "password").write_text(PASSWORD)
        if self.account:
            shutil.chown(folder, "nobody")
            shutil.chown(folder / "password", "nobody")
        options = "-D data -U tutor --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [initdb, *options.split()], cwd=folder, capture_output=True, check=True, **self.account
        )

    def launch(self, **streams):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F", "-N", "1000"]
        return subprocess.Popen([self.programs / "postgres", *options], **streams, **self.account)

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, database):
        return f"postgresql://tutor:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"home_{uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Chroma(Server):
    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def launch(self, **streams):
        command = [Path(sys.executable).with_name("chroma"), "run", "--path", "data", "--host", "127.0.0.1"]
        quiet = {**os.environ, "ANONYMIZED_TELEMETRY": "False"}
        return subprocess.Popen([*command, "--port", str(self.port)], env=quiet, **streams)

    def answers(self):
        try:
            return httpx.get(f"{self.url}/api/v2/heartbeat", trust_env=False).is_success
        except httpx.TransportError:
            return False

    def lose_everything(self):
        with self.away():
            shutil.rmtree(self.folder / "data")


@contextmanager
def running(kind):
    with TemporaryDirectory() as folder:  # Not pytest's, which only its owner may enter.
        server = kind(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
