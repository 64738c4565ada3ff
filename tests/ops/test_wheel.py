import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from tests.programs import require

ROOT = Path(__file__).parents[2]
SHIPPED = ("agents_lib", "campus_lib", "core_lib", "rag_lib", "tutor_app")

# As `sitecustomize`, it reaches the readers' processes too.
OFFLINE = """
import os, sys

def stop_at_the_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print("It reached for the network:", arguments, file=sys.stderr)
        os._exit(1)

sys.addaudithook(stop_at_the_network)
"""


def test_the_wheel_holds_every_file_and_runs_the_demo_offline_with_no_extra(tmp_path, embedder):
    def run(*command, **variables):
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done

    uv = require("uv", str(Path(sys.executable).with_name("uv")))
    run(uv, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    files = (path for package in SHIPPED for path in (ROOT / package).rglob("*") if path.is_file())
    with ZipFile(wheel) as built:
        missing = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"} - set(
            built.namelist()
        )
    assert not missing

    run(uv, "venv", "--python", sys.executable, "venv")
    run(uv, "pip", "install", "--python", "venv", "--constraint", ROOT / "constraints.txt", wheel)
    embedder.encode(["The one download."])
    (tmp_path / "sitecustomize.py").write_text(OFFLINE)
    tutor, apart = tmp_path / "venv/bin/tutor", {"TUTOR_HOME": "home", "PYTHONPATH": str(tmp_path)}
    demo = run(tutor, "demo", PYTHONDONTWRITEBYTECODE="", **apart)
    assert "Convolution.pdf, p. 1" in demo.stdout and "network" not in demo.stderr
    assert "Extras: none" in run(tutor, "doctor", **apart).stdout
    for command, variables in [
        (["serve"], {}),
        (["mcp"], {}),
        (["ask", "my grades"], {"TUTOR_TOOLS_URL": "http://127.0.0.1:1/mcp"}),
        (["ask", "hello"], {"TUTOR_REMOTE_SPECIALISTS": '{"explain": "http://127.0.0.1:1"}'}),
    ]:
        env = os.environ | apart | variables
        refused = subprocess.run([tutor, *command], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert "pip install '.[serve]'" in refused.stderr and "Traceback" not in refused.stderr
