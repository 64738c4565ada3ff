import json
import subprocess
import sys
from datetime import UTC, datetime
from io import BytesIO, TextIOWrapper

import pytest

from tests.rag.files import EARTH, GLACIERS, MARKER
from tutor_app.cli import main


def lines(process):
    assert process.returncode == 0, process.stderr
    return [json.loads(line) for line in process.stdout.splitlines()]


def test_from_a_folder_to_a_released_solution(run_tutor, write_folder, tmp_path):
    home, folder = (
        tmp_path / "home",
        write_folder({**EARTH, "hw1_sol.md": f"Use the {MARKER}.", "bad.pdf": b""}),
    )
    ingest = run_tutor(home, "ingest", folder)
    assert "indexed 5 of 6" in ingest.stdout
    assert "Unreadable (the file is empty):\n  bad.pdf" in ingest.stdout
    assert "Embedding" in ingest.stderr
    listed = {line["path"]: line for line in lines(run_tutor(home, "list", "--json"))}
    expected = {
        "status": "indexed",
        "category": "assignment",
        "numbers": [1],
        "is_solution": True,
        "locked": True,
    }
    assert listed["hw1_sol.md"].items() >= expected.items()

    assert run_tutor(home, "release", "hw1_sol.md", "--from", "2020-01-01", stdin="").returncode == 0
    results = lines(
        run_tutor(home, "search", "--json", "-k", "1", "-", stdin=f"ice\n\n{MARKER}\nice in lecture 9\n")
    )
    assert [[(hit["path"], hit["page"]) for hit in result["hits"]] for result in results] == [
        [("Lectures/Lecture 2 - Glaciers.md", None)],
        [],
        [("hw1_sol.md", None)],
        [],
    ]


def test_an_ingest_says_what_a_rename_did(run_tutor, write_folder, tmp_path):
    correction = '[[files]]\nmatch = "extra.md"\nis_solution = true\n'
    files = {"extra.md": f"Use the {MARKER}.", "course.toml": correction, "bank.toml.txt": "key = '4'"}
    home, folder = tmp_path / "home", write_folder(files)
    assert "take off the .txt):\n  bank.toml.txt" in run_tutor(home, "ingest", folder).stdout
    (folder / "extra.md").rename(folder / "more.md")
    said = run_tutor(home, "ingest", folder).stdout
    assert "no file matches 'extra.md'" in said
    assert "more.md was extra.md, and stays locked" in said
    assert run_tutor(home, "lock", folder / "more.md").stdout == "Locked more.md (solutions)\n"


def test_a_new_version_a_lock_and_a_slip_in_the_year(run_tutor, write_folder, tmp_path):
    home, folder = tmp_path / "home", write_folder({"a/ice.md": GLACIERS, "a/ice.txt": GLACIERS})
    run_tutor(home, "ingest", folder)
    assert [line["path"] for line in lines(run_tutor(home, "lock", "ice.md", "--json"))] == [
        "a/ice.md",
        "a/ice.txt",
    ]
    (new := tmp_path / "rewritten.txt").write_text("An esker is a ridge of gravel.")
    said = run_tutor(home, "ingest", new, "--replaces", "a/ice.md").stdout
    assert "a/ice.txt replaces a/ice.md, and stays locked" in said
    last_year = datetime.now(UTC).year - 1
    slip = run_tutor(home, "release", "ice.txt", "--from", f"{last_year}-03-15", stdin="")
    assert (slip.returncode, str(last_year) in slip.stderr) == (1, True)
    assert all(line["locked"] for line in lines(run_tutor(home, "list", "--json")))


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["list"], "tutor ingest"),
        (["ingest", "no/such/folder"], "Check the path"),
        (["release", "x", "--from", "03/04/2027"], "2027-03-15"),
        (["search", "-k", "0", "x"], "-k"),
    ],
)
def test_a_mistake_is_one_line_with_the_remedy(run_tutor, tmp_path, arguments, remedy):
    process = run_tutor(tmp_path, *arguments)
    assert (process.returncode in (1, 2), process.stdout, len(process.stderr.splitlines())) == (True, "", 1)
    assert remedy in process.stderr


def test_help_imports_nothing_slow():
    slow = {"chromadb", "langchain_core", "numpy", "pydantic", "sqlalchemy"}
    code = f"import sys, tutor_app.cli; print(*{slow} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_the_demo_answers_with_citations(run_tutor, home):
    output = " ".join(run_tutor(home.path, "demo").stdout.split())
    assert "Lecture 03 - Convolution.pdf, p. 1" in output
    assert "does not cover" in output


def test_output_in_a_windows_code_page_loses_nothing(home, write_folder, monkeypatch):
    home.library.ingest(
        write_folder({"circles.md": "# Circles\n\nA circle’s girth is 2π times its radius 𝑟."})
    )
    monkeypatch.setenv("TUTOR_HOME", str(home.path))

    def printed(*options):
        monkeypatch.setattr(sys, "argv", ["tutor", "search", "--course", "course", "girth", *options])
        monkeypatch.setattr(sys, "stdout", pipe := TextIOWrapper(BytesIO(), "cp1252", write_through=True))
        with pytest.raises(SystemExit):
            main()
        return pipe.buffer.getvalue().decode("cp1252")

    assert "2\\u03c0" in printed()
    assert "2π" in json.loads(printed("--json"))["hits"][0]["text"]
