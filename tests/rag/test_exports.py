"""A course as an archive, or as a learning platform exports it."""

import gzip
import json
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core_lib.errors import UserError
from rag_lib.exports import archives, moodle_access
from rag_lib.exports.submissions import is_submission
from rag_lib.ingest.discovery import in_archive
from tests.rag.exports import (
    MAY,
    MOODLE_QUESTION,
    QTI,
    STUDENTS_WORDS,
    canvas_page,
    cartridge,
    moodle_backup,
    tarred,
    zipped,
)
from tests.rag.files import EARTH, MARKER, TIDES, entries, found

MARCH, JUNE = datetime(2027, 3, 1, tzinfo=UTC), datetime(2027, 6, 1, tzinfo=UTC)
EXPORTS = {"canvas": cartridge(), "moodle": moodle_backup()}


@pytest.fixture
def now():
    return [MARCH]


@pytest.fixture
def library(tmp_path, open_home, now):
    return open_home(tmp_path / "home", clock=lambda: now[0]).library


def stored(library):
    """All the bytes that the course holds of its files."""
    name = library.resolve(None)
    keys = filter(None, (source.key for source in library._catalogue.sources(name).values()))
    return b" ".join(library._catalogue.blob(name, "original", key) for key in keys)


@pytest.mark.parametrize(
    ("platform", "name", "pack", "how"),
    [
        ("canvas", "", None, "folder"),
        ("canvas", "earth.imscc", zipped, "upload"),
        ("canvas", "earth.imscc", zipped, "folder"),
        ("moodle", "", None, "folder"),
        ("moodle", "earth.mbz", tarred, "upload"),
        ("moodle", "earth.mbz", zipped, "upload"),
    ],
)
def test_students_see_what_the_platform_shows(library, write_folder, now, platform, name, pack, how):
    files = {name: pack(EXPORTS[platform])} if pack else EXPORTS[platform]
    if how == "upload":
        library.add(name, files[name], "earth")
    else:
        library.ingest(write_folder(files))
    course = library.course()
    first = [(each.title, each.lectures) for each in course.documents()[:2]]
    assert first == [("Lecture 1: Tides", (1,)), ("Lecture 2: Glaciers", (2,))]
    assert len(course.documents("assignment")) == 1
    assert "Shield volcanoes" in found(course, "volcano")
    assert "joke" not in found(course, "joke")
    assert STUDENTS_WORDS.encode() not in stored(library)
    assert (QTI if platform == "canvas" else MOODLE_QUESTION).encode() in stored(library)
    assert MARKER in found(library.course(unlocked=True), MARKER)
    assert MARKER not in found(course, MARKER)
    assert all(state.locked for state in library.files() if "questions and keys" in state.entry.reason)

    now[0] = JUNE
    opened = {hit.document.path for hit in library.course().search(MARKER, 20) if MARKER in hit.chunk.text}
    dated = {"canvas": ["four.txt", "timed.html"], "moodle": ["Owls.html"]}[platform]
    assert sorted(path.rpartition("/")[2] for path in opened) == dated


def test_a_zip_of_a_course_is_the_course(library, make_library):
    library.add(
        "test.zip",
        zipped({f"Earth/{path}": text for path, text in EARTH.items()} | {"__MACOSX/._x": ""}),
        "e",
    )
    unpacked = entries(make_library(EARTH))
    assert {p: e.metadata for p, e in entries(library).items()} == {
        p: e.metadata for p, e in unpacked.items()
    }


def test_a_zip_of_a_part_keeps_its_name(library):
    library.add("Solutions.zip", zipped({"hw1.md": f"Problem 1. The {MARKER} bulges."}), "earth")
    library.add("sea.zip", zipped({"notes.md": TIDES}), "earth")
    library.add("ice.zip", zipped({"notes.md": "Ice is cold."}), "earth")
    assert set(entries(library)) == {"Solutions/hw1.md", "sea/notes.md", "ice/notes.md"}
    assert MARKER not in found(library.course(), MARKER)


def test_what_cannot_be_taken_from_an_archive_is_said(make_library):
    inner = {"a.md": TIDES, "../b.md": "Out.", "more.zip": zipped({"c.md": "In."})}
    library = make_library({"pack.zip": zipped(inner), "cut.zip": zipped(inner)[:-30]})
    assert {path: entry.status for path, entry in entries(library).items()} == {
        "cut.zip": "failed",
        "pack.zip": "skipped",
        "pack.zip/a.md": "indexed",
        "pack.zip/b.md": "skipped",
        "pack.zip/more.zip": "skipped",
    }


def test_an_export_whose_settings_are_damaged_opens_nothing(make_library):
    broken = {**EXPORTS["canvas"], "course_settings/files_meta.xml": "<fileMeta><files>"}
    library = make_library({"a.md": TIDES} | {f"export/{path}": data for path, data in broken.items()})
    assert [document.path for document in library.course(unlocked=True).documents()] == ["a.md"]
    assert "files_meta.xml" in entries(library)["export/imsmanifest.xml"].reason


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_past_a_limit_is_refused(library, monkeypatch, pack):
    monkeypatch.setattr(archives, "MAX_UNPACKED_MB", 1)
    monkeypatch.setattr(archives, "MAX_FILES", 20)
    with pytest.raises(UserError, match="1 MB"):
        library.add("a.zip", pack({f"{n}.txt": bytes(2**19) for n in range(3)}), "earth")
    with pytest.raises(UserError, match="20 files"):
        library.add("a.zip", pack({f"{n}.txt": "x" for n in range(21)}), "earth")
    assert library.course_names() == []


@given(st.sampled_from([zipped(EARTH), gzip.decompress(tarred(EARTH)), tarred(EARTH)]), st.data())
def test_a_damaged_archive_is_refused_in_words(packed, data):
    damaged = bytearray(packed)
    for place in data.draw(st.lists(st.integers(0, len(packed) - 1), min_size=1, max_size=4)):
        damaged[place] = data.draw(st.integers(0, 255))
    with suppress(UserError), in_archive(BytesIO(damaged)) as (_, members):
        for member in members:
            assert not {"", ".."} & set(member.path.split("/"))
            with suppress(OSError):
                assert len(member.read()) <= member.size


@pytest.mark.parametrize(
    ("encoding", "name", "doubted"),
    [("utf-8", "答案.md", False), ("cp437", "Übung.md", False), ("gbk", "答案.md", True)],
)
def test_names_in_a_zip_that_does_not_state_their_encoding(encoding, name, doubted):
    raw = name.encode(encoding)
    packed = zipped({"x" * len(raw): TIDES}).replace(b"x" * len(raw), raw)
    with in_archive(BytesIO(packed)) as (_, [member]):
        assert (member.path == name, bool(member.doubt)) == (not doubted, doubted)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("hw1/submissions.zip/a.pdf", True),
        ("okaforada_LATE_48211_9120345_essay.docx", True),
        ("Ada Okafor_5512_assignsubmission_file_/essay.pdf", True),
        ("Essay 1_aokafor_attempt_2026-10-02-14-03-11_essay.pdf", True),
        ("8812-4410 - Ada Okafor - Oct 2, 2026 203 PM/essay.pdf", True),
        ("submitted/ada/ps1/sums.ipynb", True),
        ("Admin/Late submissions.md", False),
        ("lecture_2026_101530_tides.pdf", False),
    ],
)
def test_submissions_are_known_by_their_names(path, expected):
    assert is_submission(path) == expected


DATES = st.builds(
    lambda d, t: {"type": "date", "d": d, "t": MAY + t}, st.sampled_from([">=", "<"]), st.integers(0, 5)
)
RULES = st.recursive(
    DATES | st.just({"type": "group"}),
    lambda rule: st.fixed_dictionaries(
        {"op": st.sampled_from(["&", "|", "!&", "!|"]), "c": st.lists(rule, min_size=1, max_size=3)}
    ),
    max_leaves=6,
)


@given(RULES, st.integers(MAY - 1, MAY + 6), st.booleans())
def test_nothing_is_open_that_moodle_would_close(rule, seconds, in_group):
    def holds(rule):
        if "op" in rule:
            return (all if "&" in rule["op"] else any)(map(holds, rule["c"])) != ("!" in rule["op"])
        return (seconds >= rule["t"]) == (rule["d"] == ">=") if "t" in rule else in_group

    module = Element("module")
    SubElement(module, "availability").text = json.dumps(rule)
    listing, moment = moodle_access.access(module), datetime.fromtimestamp(seconds, UTC)
    is_open = not listing.hidden and (listing.opens or moment) <= moment < (listing.closes or JUNE)
    assert holds(rule) or not is_open


def test_a_later_export_replaces_the_earlier_and_releases_nothing(library):
    library.add("earth.imscc", zipped(EXPORTS["canvas"]), "earth")
    published = {"wiki_content/draft.html": canvas_page(f"Eels {MARKER}")}
    library.add("earth.imscc", zipped(EXPORTS["canvas"] | published))
    assert "Eels" not in found(library.course(), MARKER)
    library.release("draft.html")
    assert "Eels" in found(library.course(), MARKER)


def test_an_unpublished_page_is_withheld_without_its_export(library):
    library.add("tides.html", canvas_page(TIDES).encode(), "earth")
    library.add("draft.html", canvas_page(f"Eels {MARKER}", "unpublished").encode())
    assert [document.path for document in library.course().documents()] == ["tides.html"]


def test_an_archive_with_nothing_to_read_fails(library):
    with pytest.raises(UserError, match=r"\.mp4"):
        library.add("films.zip", zipped({"tides.mp4": "x"}), "earth")


def test_an_archive_of_pictures_alone_makes_no_course(library):
    with pytest.raises(UserError):
        library.add("scans.zip", zipped({"page.jpg": "x"}), "scans")
    assert "scans" not in library.course_names()
