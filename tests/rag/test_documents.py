"""A document keeps its lock and its corrections through renames, formats and versions, and the newest counts."""

import json
import os
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest

from core_lib.errors import NotFoundError, UserError
from rag_lib.file_states import news
from rag_lib.ingest.corrections import Correction
from tests.rag.files import EARTH, GLACIERS, MARKER, TIDES, VOLCANOES, entries, found, pdf, pptx

SYLLABUS = "docs/admin/syllabus.md"
CHAPTER, CHAPTER_SOURCE = "Notes/Chapter 15.pdf", "Notes/Chapter 15.md"
PROSE = f"{TIDES} {GLACIERS} {VOLCANOES}"
SOLUTIONS = "Solutions/hw1.md"
FILES = {
    "Homework/hw1.md": EARTH["Homework/hw1.md"],
    SYLLABUS: "# Syllabus\n\nThe midterm is on 3 March.",
    CHAPTER: pdf(PROSE),
    CHAPTER_SOURCE: PROSE,
    SOLUTIONS: f"Each of the two {MARKER} bulges passes a coast once in a day.",
    "Exams/Midterm 2026.md": "Describe how the rock cycle recycles the crust of the planet.",
}
WORDS = sorted(set(PROSE.lower().replace(".", "").replace(",", "").split()))


def slides(numbers):
    return pptx(*((f"Slide {n}", " ".join(random.Random(n).choices(WORDS, k=25))) for n in numbers))


def shown(library):
    return {document.path for document in library.course().documents()}


def text_of(library, path):
    return " ".join(block.text for block in library.course().blocks(path))


def rescan(library):
    before = library.files()
    library.ingest(library.folder())
    return news(before, library.files())


@pytest.fixture
def library(make_library):
    return make_library(FILES)


@pytest.mark.parametrize("name", ["syllabus.md", "Syllabus.txt"])
def test_an_upload_with_no_folder_replaces_its_document_and_outlives_a_rescan(library, name):
    library.add(name, b"# Syllabus\n\nThe midterm is on 10 April.")
    for _ in range(2):
        (syllabus,) = library.course().documents("syllabus")
        assert syllabus.path.startswith("docs/admin/") and "10 April" in text_of(library, syllabus.path)
        assert rescan(library) == []
    (library.folder() / SYLLABUS).write_text("# Syllabus\n\nThe midterm is on 17 May.")
    rescan(library)
    assert [each.path for each in library.course().documents("syllabus")] == [SYLLABUS]
    assert "17 May" in text_of(library, SYLLABUS)


def test_an_upload_is_newer_than_an_edit_that_was_never_scanned(library):
    (library.folder() / SYLLABUS).write_text("# Syllabus\n\nThe midterm is on 4 March.")
    library.add(SYLLABUS, b"# Syllabus\n\nThe midterm is on 10 April.")
    rescan(library)
    assert "10 April" in text_of(library, SYLLABUS)


def test_a_namesake_is_not_replaced_by_something_else_or_on_a_guess(make_library):
    files = {"a/notes.md": f"{PROSE} Class A meets early.", "b/notes.md": f"{PROSE} Those in B come late."}
    library = make_library(files)
    with pytest.raises(UserError, match=r"[ab]/notes.md or of [ab]/notes.md"):
        library.add("notes.md", PROSE.encode())
    library.add("notes.md", b"Bring boots and a packed lunch on the field trip.")
    library.add("mine.md", f"{PROSE} It is cancelled.".encode(), replaces="b/notes.md")
    assert [("cancelled" in text_of(library, path)) for path in sorted(shown(library))] == [
        False,
        True,
        False,
    ]


def test_a_lecture_with_its_name_and_none_of_its_text_is_replaced_only_under_its_title(make_library):
    library = make_library({"Notes/Lecture 1.md": f"# Tides\n\n{TIDES}"})
    with pytest.raises(UserError, match=r"Notes/Lecture 1\.md has that name"):
        library.add("Lecture 1.md", f"# Glaciers\n\n{GLACIERS}".encode())
    library.add("Lecture 1.md", b"# Tides\n\nSpring tides come when the Sun lines up.")
    assert shown(library) == {"Notes/Lecture 1.md"} and "Sun" in text_of(library, "Notes/Lecture 1.md")


def test_the_newest_format_is_used_until_the_pdf_catches_up(library):
    grown = f"{PROSE}\n\nAn esker is a winding ridge of gravel."
    before = library.files()
    library.add("Chapter 15.md", grown.encode())
    assert news(before, library.files()) == [f"{CHAPTER_SOURCE} replaces {CHAPTER}."]
    assert library.course().search("esker", 1)[0].document.path == CHAPTER_SOURCE
    assert rescan(library) == []
    (library.folder() / CHAPTER).write_bytes(pdf(grown))
    rescan(library)
    assert library.course().search("esker", 1)[0].document.path == CHAPTER


def test_another_format_of_the_same_text_or_an_older_file_changes_nothing(library):
    library.add("Chapter 15.txt", PROSE.encode())
    (old := library.folder() / "Notes/Chapter 15.html").write_text(f"<p>{PROSE} To do: check this.</p>")
    os.utime(old, (1e9, 1e9))
    rescan(library)
    assert [each.path for each in library.course().documents("lecture")] == [CHAPTER]


def test_two_sheets_made_from_one_template_are_two_documents(make_library):
    library = make_library({"hw1.md": PROSE, "hw2.md": PROSE})
    (library.folder() / "hw2.md").write_text(f"{PROSE} Explain each of these.")
    rescan(library)
    assert shown(library) == {"hw1.md", "hw2.md"}


@pytest.mark.parametrize("through_file", [False, True])
@pytest.mark.parametrize("stated", [{"numbers": [16]}, {"is_solution": True}, {"skip": True}])
def test_a_correction_covers_every_format_and_follows_a_rename(library, stated, through_file):
    if "numbers" in stated:
        library.lock(CHAPTER)
    if through_file:
        ((name, value),) = stated.items()
        entry = f'[[files]]\nmatch = "Chapter 15.pdf"\n{name} = {json.dumps(value)}'
        (library.folder() / "course.toml").write_text(entry)
        rescan(library)
    else:
        library.correct(Correction(match=CHAPTER, **stated))
    assert "glacier" not in found(library.course(), "glacier")
    (library.folder() / CHAPTER).rename(library.folder() / "Notes/Chapter 15 (print).pdf")
    rescan(library)
    assert "glacier" not in found(library.course(), "glacier")
    if "numbers" in stated:
        assert [each.lectures for each in library.course(unlocked=True).documents("lecture")] == [(16,)]


def test_a_locked_lecture_stays_locked_however_it_comes_back(make_library):
    library = make_library({"Lectures/Lecture 9.pptx": slides(range(40)), "Lecture 1.md": TIDES})
    (state,) = library.lock("Lectures/Lecture 9.pptx")
    (library.folder() / "Lectures/Lecture 9.pptx").rename(library.folder() / "deck.pptx")
    assert rescan(library) == ["deck.pptx was Lectures/Lecture 9.pptx, and stays locked."]
    assert entries(library)["deck.pptx"].document == state.document_id
    for name, numbers in [
        ("deck.pptx", range(36)),
        ("Week 9/shorter.pptx", range(4, 40)),
        ("part.pptx", range(9)),
    ]:
        library.add(name, slides(numbers))
        assert shown(library) == {"Lecture 1.md"}
    library.remove("*.pptx")
    library.add("afresh.pptx", slides(range(2, 42)))
    library.add("Lecture 10.pptx", slides(range(50, 90)))
    assert shown(library) == {"Lecture 1.md", "Lecture 10.pptx"}


def test_a_sheet_is_open_beside_its_solutions_until_they_are_pasted_in(make_library):
    sheet, answers = f"# Homework 2\n\n{TIDES}", f"{GLACIERS} {VOLCANOES}"
    library = make_library({"Solutions/hw2.md": f"{sheet}\n\n{answers}"})
    library.add("hw2.md", sheet.encode())
    assert shown(library) == {"hw2.md"}
    library.add("hw2.md", f"{sheet}\n\nSee below.\n\n{answers}".encode())
    (doubted,) = [state for state in library.files() if state.doubt]
    assert shown(library) == set() and "Solutions/hw2.md" in doubted.doubt
    library.lock("hw2.md")
    assert not any(state.doubt for state in library.files())


def test_no_correction_opens_an_exam(library):
    exam = "Exams/Midterm 2026.md"
    library.correct(Correction(match=exam, category="other"))
    (state,) = library.documents_named(exam)
    assert state.locked and "release" in state.why_locked
    library.release(exam)
    assert exam in shown(library)


@pytest.mark.parametrize("deletes", [True, False])
def test_a_release_covers_the_content_that_was_released(library, deletes):
    library.release(SOLUTIONS)
    (library.folder() / SOLUTIONS).rename(library.folder() / "Solutions/first.md")
    rescan(library)
    library.add("Solutions/first.pdf", pdf(FILES[SOLUTIONS]))
    assert MARKER in found(library.course(), MARKER)
    if deletes:
        library.remove("first.*")
    library.add("Solutions/first.md", b"Next year's answer is that the Sun pulls too.")
    assert "Sun" not in found(library.course(), "Sun")


def test_a_released_lecture_may_be_edited_but_not_taken_back_to_what_was_withheld(library):
    library.lock(CHAPTER)
    library.add(CHAPTER_SOURCE, f"{TIDES} {GLACIERS}".encode())
    library.release(CHAPTER_SOURCE)
    library.add(CHAPTER_SOURCE, f"{TIDES} {GLACIERS} Ice is slippery.".encode())
    assert "slippery" in found(library.course(), "slippery")
    library.add(CHAPTER_SOURCE, f"{PROSE} Ice is slippery.".encode())
    assert "volcano" not in found(library.course(), "volcano")


def test_a_lock_does_exactly_what_it_says(make_library):
    files = {"notes.md": TIDES, "a/notes.md": GLACIERS, "a/x.md": VOLCANOES, "b/x.md": "Deserts are dry."}
    library = make_library(files | {"bank.toml": "", "a/plot.png": b"x"})

    def lock(pattern):
        return {state.entry.path for state in library.lock(pattern)}

    assert (lock("notes.md"), shown(library)) == ({"notes.md"}, {"a/notes.md", "a/x.md", "b/x.md"})
    assert (lock("x.md"), shown(library)) == ({"a/x.md", "b/x.md"}, {"a/notes.md"})
    assert (lock(entries(library)["a/notes.md"].document), shown(library)) == ({"a/notes.md"}, set())
    assert (lock("bank.toml"), library.course().banks()) == ({"bank.toml"}, {})
    library.release("bank.toml")
    assert list(library.course().banks()) == ["bank.toml"]
    with pytest.raises(UserError, match="no lock of its own"):
        library.lock("a/plot.png")
    with pytest.raises(NotFoundError):
        library.release(["notes.md", "no such file"])
    assert shown(library) == set()


def test_a_copy_is_deleted_or_left_out_alone(library):
    library.correct(Correction(match=CHAPTER_SOURCE, skip=True))
    assert (entries(library)[CHAPTER_SOURCE].status, CHAPTER in shown(library)) == ("skipped", True)
    library.correct(Correction(match=CHAPTER_SOURCE, skip=False))
    assert (library.remove(CHAPTER_SOURCE), CHAPTER in shown(library)) == ([CHAPTER_SOURCE], True)
    rescan(library)
    assert library.remove(CHAPTER) == [CHAPTER_SOURCE, CHAPTER]


def test_a_replacement_in_the_format_of_a_copy_that_was_left_out_is_used(library):
    library.correct(Correction(match=CHAPTER_SOURCE, skip=True))
    library.add("new.md", b"An esker is a ridge of gravel.", replaces=CHAPTER)
    assert "esker" in text_of(library, CHAPTER)


def test_an_ingest_that_indexes_nothing_fails_and_makes_no_course(open_home, write_folder, tmp_path):
    library = open_home(tmp_path / "home").library
    with pytest.raises(UserError, match=r"a.doc and 1 more: .* save it as .docx"):
        library.ingest(write_folder({"a.doc": b"x", "b.doc": b"x"}))
    assert library.course_names() == []


def test_a_home_whose_locks_went_by_path_opens_as_it_stood(open_home, tmp_path):
    """Release 0.1.0 wrote it, and noted in `open.json` what a student could read, then and a year on."""
    with ZipFile(Path(__file__).with_name("locks_by_path.zip")) as stored:
        stored.extractall(tmp_path)
    was, now = json.loads((tmp_path / "open.json").read_text()), [datetime(2027, 3, 1, tzinfo=UTC)]
    library = open_home(tmp_path, clock=lambda: now[0]).library
    listed = {state.entry.path for state in library.files() if state.entry.edition and not state.locked}
    assert listed == shown(library) == set(was["then"])
    assert {each.path: each.id for each in library.course().documents()} == was["then"]
    now[0] += timedelta(days=365)
    assert shown(library) == set(was["later"])
    library.add("again.md", library.course(unlocked=True).original("Lectures/Lecture 2.md"))
    library.add("Drafts/new.md", b"A later file in a folder that was locked.")
    assert shown(library) == set(was["later"])
    assert library.course().document("misc/talk.md").lectures == (9,)


def test_a_rewritten_syllabus_replaces_the_old_under_a_downloads_name(library):
    library.add("syllabus (1).md", b"# Syllabus\n\nWe now sit one paper, in April.")
    (syllabus,) = library.course().documents("syllabus")
    assert "April" in text_of(library, syllabus.path)


@pytest.mark.parametrize(
    ("added", "hours", "used"),
    [("A bore runs up a river.", 48, CHAPTER_SOURCE), ("", 48, CHAPTER), ("A bore.", 0, CHAPTER)],
)
def test_a_first_ingest_uses_a_source_that_was_edited_after_its_pdf(
    open_home, write_folder, tmp_path, added, hours, used
):
    folder = write_folder({CHAPTER: pdf(PROSE), CHAPTER_SOURCE: f"{PROSE} {added}"}, "ahead")
    printed = (folder / CHAPTER_SOURCE).stat().st_mtime - 3600 * hours
    os.utime(folder / CHAPTER, (printed, printed))
    library = open_home(tmp_path / "home").library
    library.ingest(folder)
    assert rescan(library) == [] and shown(library) == {used}
