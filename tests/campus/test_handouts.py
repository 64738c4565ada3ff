import docx
import pymupdf
import pytest

from agents_lib.handouts.compose import compose
from agents_lib.handouts.shelf import clear_handouts, write_handout
from core_lib.errors import UserError
from rag_lib.documents import GENERATED_MARK
from rag_lib.text.words import letters
from tests.campus.world import NOW

NOTES = {
    "Lecture 1.md": "# Lecture 1: Tides\n\n## Neap tides\n\nNeap tides are the weak tides, of range "
    "$\\frac{1}{s+2}$, that cost ferries $5 and $10 when a < b & b > c.\n",
    "Lecture 2 solutions.md": "# Solutions\n\n## Spring tides\n\nSpring tides are a xylophone in part 1.\n",
}


def text_of(path):
    if path.suffix == ".docx":
        return " ".join(paragraph.text for paragraph in docx.Document(path).paragraphs)
    with pymupdf.open(path) as pdf:
        return " ".join(" ".join(page.get_text(flags=0) for page in pdf).split())


def test_every_point_is_on_the_page_that_it_cites_and_reaches_both_files(sample_library, tmp_path):
    course = sample_library.course()
    handout = compose(course, NOW.date(), lectures=[3, 8])
    assert [section.title for section in handout.sections] == [
        "Lecture 3: Convolution",
        "Lecture 8: Sampling",
    ]
    points = [point for section in handout.sections for point in section.points]
    assert "Aliasing" in [point.topic for point in points]
    for citation in (point.citation for point in points):
        with pymupdf.open(stream=course.original(citation.path)) as pdf:
            assert letters(citation.quote) in letters(pdf[citation.page - 1].get_text())
    for text in map(text_of, write_handout(handout, tmp_path, [3, 8])):
        assert text.startswith(GENERATED_MARK)
        assert all(point.source in text for point in points)


def test_a_handout_holds_nothing_locked_and_is_never_indexed_as_the_course(make_library):
    library = make_library(NOTES)
    written = write_handout(compose(library.course(), NOW.date()), library.folder())
    for text in map(text_of, written):
        assert "of range 1/(s+2), that cost ferries $5 and $10 when a < b & b > c." in text
        assert "xylophone" not in text
    for path in written:
        path.rename(path.with_stem("Lecture 3"))
    library.ingest(library.folder())
    assert [f.entry.status for f in library.files() if f.entry.path.startswith("Lecture 3")] == [
        "skipped"
    ] * 2
    with pytest.raises(UserError, match="no lecture 9"):
        compose(library.course(), NOW.date(), lectures=[9])


def test_only_generated_files_are_replaced_or_cleared(make_library, tmp_path):
    handout, folder = compose(make_library(NOTES).course(), NOW.date()), tmp_path / "handouts"
    pdf, word = write_handout(handout, folder)
    others = write_handout(handout.model_copy(update={"course": "../course"}), folder)
    edited = docx.Document(word)
    edited.core_properties.last_modified_by = "An instructor"
    edited.save(word)
    with pytest.raises(UserError, match="left alone"):
        write_handout(handout, folder)
    assert clear_handouts(folder, "course") == [pdf]
    assert clear_handouts(folder) == sorted(others)
    assert list(folder.iterdir()) == [word]
