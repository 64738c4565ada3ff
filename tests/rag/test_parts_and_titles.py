import pytest

from rag_lib.ingest.metadata import describe
from rag_lib.readers import read
from tests.rag.files import GLACIERS, TIDES, VOLCANOES, docx, typeset

TAUGHT = {"Tides": TIDES, "Glaciers": GLACIERS, "Volcanoes": VOLCANOES}


def described(path, data):
    return describe(path, read(path, data.encode() if isinstance(data, str) else data))


def lectures(pattern, bodies=TAUGHT):
    return "".join(
        pattern.format(n=n, topic=topic, body=body) for n, (topic, body) in enumerate(bodies.items(), 1)
    )


README = "# Earth\n\nThe exam is in May.\n\n" + lectures("## Lecture {n} (2 May): {topic}\n\n{body}\n\n")


def test_a_readme_may_hold_a_syllabus_and_lectures():
    about = described("README.md", f"{README}## Grading\n\nHomework counts for half.")
    assert (about.category, about.numbers, about.title) == ("lecture", (1, 2, 3), "Earth")
    assert [(part.category, part.number, part.first, part.last) for part in about.parts] == [
        *[("syllabus", None, 0, 1), ("lecture", 1, 2, 3), ("lecture", 2, 4, 5), ("lecture", 3, 6, 7)],
        ("syllabus", None, 8, 9),
    ]


def test_the_outline_gives_each_part_its_own_number(make_library):
    outline = make_library({"README.md": README}).course().outline
    assert [(entry.topic, entry.lectures) for entry in outline] == [
        ("Tides", (1,)),
        ("Glaciers", (2,)),
        ("Volcanoes", (3,)),
    ]


@pytest.mark.parametrize(
    ("path", "data"),
    [
        (
            "notes.pdf",
            lambda: typeset("#outline()\n" + lectures("#pagebreak()\n= Lecture {n}: {topic}\n{body}\n")),
        ),
        (
            "notes.pdf",
            lambda: typeset(lectures("#pagebreak(weak: true)\n= Chapter {n}\n== {topic}\n{body}\n")),
        ),
        (
            "All lectures.docx",
            lambda: docx("Earth", *lectures("Lecture {n} - {topic}\n{body}\n").splitlines()),
        ),
        ("Lectures 1-3.md", lambda: lectures("# GEO 101, Lecture {n}: {topic}\n\n{body}\n\n")),
        ("notes.md", lambda: lectures("**Week {n}: {topic}**\n\n{body}\n\n")),
        ("notes.tex", lambda: lectures("\\chapter{{{topic}}} {body}\n")),
        (
            "notes.md",
            lambda: lectures("# Lecture {n}: {topic}\n\n{body}\n\n## Recap of lecture 1\n\n{body}\n\n"),
        ),
    ],
)
def test_a_terms_notes_are_its_lectures(path, data):
    about = described(path, data())
    assert (about.category, about.numbers) == ("lecture", (1, 2, 3))
    assert all(topic in part.title for topic, part in zip(TAUGHT, about.parts, strict=True))
    assert "Tides" not in about.title


@pytest.mark.parametrize(
    ("path", "text", "category", "numbers"),
    [
        ("README.md", lectures("## Lecture {n}: {topic}\n\n- Slides\n- Video\n\n"), "syllabus", ()),
        (
            "README.md",
            lectures(
                "## Lecture {n}\n\nWe will see what {topic} are and why they matter so much to those near them.\n\n"
            ),
            "syllabus",
            (),
        ),
        ("Syllabus.md", README, "syllabus", ()),
        ("ice.md", f"# Lecture 2: Ice\n\n{GLACIERS}\n\n## Lecture 1 recap\n\n{TIDES}", "lecture", (2,)),
        ("ice.md", f"# Lecture 2: Ice\n\n{GLACIERS}\n\n## Lecture 1: Tides\n\n{TIDES}", "lecture", (2,)),
        ("Lecture 9.md", README, "lecture", (9,)),
        ("Week 9.md", README, "lecture", (9,)),
        ("Chapter 1.md", lectures("## Lesson {n}\n\n{body}\n\n"), "lecture", (1,)),
        (
            "Notes/Levers.md",
            f"# Levers\n\n{TIDES}\n\n" + lectures("## Class {n}\n\n{body}\n\n"),
            "lecture",
            (),
        ),
        ("Homework 2.md", README, "assignment", (2,)),
    ],
)
def test_a_list_of_lectures_and_a_recap_are_no_parts(path, text, category, numbers):
    about = described(path, text)
    assert (about.category, about.numbers, about.parts) == (category, numbers, ())


@pytest.mark.parametrize(
    "name", ["Why n-1", "Order k+1", "3D printing", "COVID-19", "Oceans and CO2", "Logs to base 2"]
)
def test_a_number_in_a_topic_counts_no_lecture(name):
    assert describe(f"Lectures/{name}.md").numbers == ()
    assert describe(f"Lectures/07 {name}.md").numbers == describe(f"Lecture 7 {name}.md").numbers == (7,)


@pytest.mark.parametrize(
    ("path", "opening", "title"),
    [
        ("tides.md", "# March 3, 2024\n\n## The Sea", "The Sea"),
        ("tides.md", "# Dr. Ann Lee\n\n## The Sea", "The Sea"),
        ("tides.md", "# University of Atlantis", "Tides"),
        ("tides.md", "# Contents", "Tides"),
        ("Week 1/high_tides.md", "| Lecture 1 | Monday |\n|---|---|", "High tides"),
        ("tides.md", "---\ntitle: 'The Sea: a start'\n---", "The Sea: a start"),
        ("tides.md", "---\ntitle: >\n  The\n  Sea\n---", "The Sea"),
        ("tides.md", "---\ntitle: Untitled\n---\n# The Sea", "The Sea"),
        ("The Sea/index.md", "", "The Sea"),
        ("Exams/2019.md", "", "Exam: 2019"),
        ("a.html", "<title>The Sea | School</title><h3>Menu</h3><h2>Facts</h2>", "The Sea"),
        ("The Sea [dQx4w9WgXcA].en.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nso the exam", "The Sea"),
        ("Lecture 3/dQx4w9WgXcA.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nhello", ""),
    ],
)
def test_a_title_is_no_date_name_row_or_id(path, opening, title):
    assert described(path, f"{opening}\n\n{TIDES}").title == title
