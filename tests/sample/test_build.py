import runpy

import pymupdf
import pytest

from tests.sample.printed import DATA, SOURCES, answers

COURSE = DATA / "sample_course"
PDFS = sorted(path.relative_to(COURSE) for path in COURSE.rglob("*.pdf"))


def pages(path):
    with pymupdf.open(path) as pdf:
        return [page.get_text() for page in pdf]


def test_rebuilding_gives_the_committed_pages(tmp_path):
    built = runpy.run_path(str(SOURCES / "build.py"))["build"](tmp_path)
    assert sorted(built) == PDFS
    for path in built:
        assert pages(tmp_path / path) == pages(COURSE / path), path


def test_the_course_is_small_enough_for_the_wheel():
    assert sum((COURSE / path).stat().st_size for path in PDFS) < 3_000_000


@pytest.mark.parametrize("path", PDFS, ids=lambda path: path.stem)
def test_only_solutions_show_answers_and_they_show_one_for_each_part(path):
    paper = path.stem.removesuffix(" Solutions")
    expected = 0 if paper == path.stem else len(answers(paper))
    assert "".join(pages(COURSE / path)).count("Answer:") == expected


def test_amplitude_modulation_is_taught_but_not_in_the_syllabus():
    assert "modulation" not in "".join(pages(COURSE / "Syllabus/Syllabus.pdf")).lower()
    assert "Definition (amplitude modulation)" in "".join(pages(next(COURSE.rglob("Lecture 06*"))))
