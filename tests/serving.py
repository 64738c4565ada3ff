"""The real server on a free loopback port: in a thread of the test, or as the `tutor serve` program."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Thread

import httpx
import uvicorn
from httpx_sse import EventSource

from core_lib.identity import Caller
from tutor_app.access.gate import Gate
from tutor_app.home import Home
from tutor_app.server.app import create_app

START_SECONDS = 180


@dataclass
class Served:
    url: str
    home: Home
    gate: Gate | None = None
    process: subprocess.Popen | None = None
    printed: str = ""
    clients: list = field(default_factory=list)

    def token(self, person, role="student"):
        return self.home.credentials.issue(Caller(role=role, id=person))

    def client(self, person=None, role="student"):
        headers = {"Authorization": f"Bearer {self.token(person, role)}"} if person else {}
        self.clients.append(httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False))
        return self.clients[-1]

    def close(self):
        for client in self.clients:
            client.close()


@contextmanager
def serving(home, port=0):
    """Every front but the web app, sharing `home` with the test. Give a used `port` to restart on it."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        served = Served(f"http://127.0.0.1:{listener.getsockname()[1]}", home, Gate(home))
        app = create_app(served.gate, served.url)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started or not thread.is_alive())
            assert server.started, "The server failed to start."
            yield served
        finally:
            served.close()
            server.should_exit = True
            thread.join(30)


@contextmanager
def running_program(home, *options, **variables):
    """`tutor serve` on `home`'s path, in a process group of its own. `printed` is its greeting."""
    process = subprocess.Popen(
        [sys.executable, "-m", "tutor_app", "serve", "--port", "0", *options],
        env={**os.environ, "TUTOR_HOME": str(home.path), **variables},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    served = Served("", home, process=process)
    try:
        while "Ctrl-C" not in served.printed:
            line = process.stdout.readline()
            assert line, f"`tutor serve` ended after printing: {served.printed}"
            served.printed += line
        served.url = re.search(r"http://127\.0\.0\.1:\d+", served.printed)[0]
        yield served
    finally:
        served.close()
        process.terminate()
        try:
            process.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise


def chat_events(client, message, **fields):
    """One turn's events, as (name, data)."""
    with client.stream("POST", "/api/chat", json={"message": message, **fields}) as response:
        assert response.status_code == 200, response.read()
        return [(event.event, json.loads(event.data)) for event in EventSource(response).iter_sse()]


def chat(client, message, **fields):
    name, reply = chat_events(client, message, **fields)[-1]
    assert name == "reply", reply
    return reply


def wait_until(condition, seconds=START_SECONDS):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "Timed out."
        time.sleep(0.05)
    return outcome
