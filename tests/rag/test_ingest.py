import os
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core_lib.errors import UserError
from rag_lib.chunking import Chunker
from rag_lib.documents import Block, Content, Metadata
from rag_lib.embeddings import EndpointEmbedder
from rag_lib.ingest import workers as reading
from rag_lib.ingest.corrections import Correction
from rag_lib.ingest.duplicates import preference, signature
from rag_lib.library import Library
from rag_lib.storing import tables
from rag_lib.storing.manifest import Reading, Source
from rag_lib.storing.vectors import EmbeddedVectors
from tests.endpoint import Endpoint
from tests.rag.files import EARTH, GLACIERS, TIDES, VOLCANOES, docx, entries, found, pdf


@pytest.fixture
def earth(write_folder, open_home, tmp_path):
    folder, home = write_folder(EARTH), open_home(tmp_path / "home")
    home.library.ingest(folder)
    return folder, home


def stages(library, folder):
    seen = {}
    library.ingest(folder, progress=lambda stage, done, total: seen.update({stage: total}))
    return seen


def test_bad_files_cost_only_themselves_and_litter_is_ignored(make_library):
    good = pdf(TIDES)
    bad = {
        "empty.pdf": b"",
        "cut.pdf": good[: len(good) // 2],
        "secret.pdf": pdf(GLACIERS, password="x"),
        "fake.docx": b"text",
        "scan.pdf": pdf(""),
    }
    litter = dict.fromkeys([".DS_Store", "~$notes.docx", "__MACOSX/._Lecture 1.pdf", ".git/config"], b"x")
    listed = entries(make_library({"Lecture 1.pdf": good, "talk.mp4": b"x", **bad, **litter}))
    assert {path: entry.status for path, entry in listed.items()} == {
        "Lecture 1.pdf": "indexed",
        "talk.mp4": "skipped",
        **dict.fromkeys(bad, "failed"),
    }
    for path, cause in {
        "empty.pdf": "empty",
        "cut.pdf": "cut short",
        "secret.pdf": "password",
        "scan.pdf": "scan",
    }.items():
        assert cause in listed[path].reason


def test_a_file_that_kills_its_parser_costs_only_itself():
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    files = [(Source("a.md"), TIDES.encode()), (Source("b.md"), Fatal()), (Source("c.md"), GLACIERS.encode())]
    assert [bool(source.reading) for source, _ in reading.read_all(files)] == [True, False, True]


def test_ingesting_again_does_only_what_changed_and_another_process_sees_it(earth, open_home):
    folder, home = earth
    server = open_home(home.path).library
    before = server.course()
    assert "Moon" in found(before, "tides")
    assert stages(home.library, folder) == {}
    assert server.course().version == before.version

    (folder / "Lectures/Lecture 1 - Tides.md").write_text(
        "# Tides\n\nSpring tides come when the Sun lines up."
    )
    (folder / "Lectures/Lecture 2 - Glaciers.md").unlink()
    assert stages(home.library, folder) == {"Reading": 1, "Embedding": 1, "Preparing practice": 1}
    text = found(server.course(), "tides glaciers")
    assert (text.count("Spring tides"), "Moon" in text, "glacier" in text) == (1, False, False)
    assert "Moon" in found(before, "tides"), "a request under way finishes on the version it began with"


def test_an_interrupted_ingest_leaves_the_old_index(earth, open_home):
    folder, home = earth
    (folder / "Lectures/Lecture 1 - Tides.md").write_text(
        "# Tides\n\nSpring tides come when the Sun lines up."
    )

    def interrupt(stage, done, total):
        if stage == "Embedding" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        home.library.ingest(folder, progress=interrupt)
    library = open_home(home.path).library
    assert "Moon" in found(library.course(), "tides")
    library.ingest(folder)
    assert "Spring tides" in found(library.course(), "tides")


def test_an_index_is_rebuilt_from_the_home_when_its_fingerprint_changes(earth, embedder):
    folder, home = earth
    folder.rename(folder.with_name("gone"))
    library = Library(
        home.engine, EmbeddedVectors(home.path / "vectors"), embedder, chunker=Chunker(characters=90)
    )
    assert max(len(hit.chunk.text) for hit in library.course().search("tides", 20)) < 110


def test_embeddings_can_come_from_an_endpoint(earth):
    _, home = earth
    with Endpoint() as endpoint:
        embedder = EndpointEmbedder("words", endpoint.url, "none")
        course = Library(home.engine, EmbeddedVectors(home.path / "vectors"), embedder).course()
        assert course.search("dense ice")[0].document.lectures == (2,)
    assert endpoint.requests[-1]["input"] == ["dense ice"]


def test_copies_and_other_formats_count_once(make_library):
    text = f"{TIDES} {GLACIERS}"
    library = make_library(
        {
            "Notes/Chapter 1.pdf": pdf(text),
            "Notes/Chapter 1.docx": docx("Tides", text),
            "Notes/Chapter 1.md": f"# Tides\n\n{text}",
            "backup/old.pdf": pdf(text),
            "Notes/Chapter 2.md": VOLCANOES,
            "Slides/Chapter 2.txt": "Slides on lava flows, ash clouds and craters, with pictures.",
        }
    )
    copies = {path: entry.original for path, entry in entries(library).items() if entry.status == "duplicate"}
    assert copies == dict.fromkeys(
        ["Notes/Chapter 1.docx", "Notes/Chapter 1.md", "backup/old.pdf"], "Notes/Chapter 1.pdf"
    )
    assert found(library.course(), "tides").count("Moon") == 1


def test_course_toml_and_later_corrections_overrule_the_guess(make_library):
    toml = 'title = "Earth"\n[[files]]\nmatch = "misc/ice.md"\ncategory = "Lecture"\nnumbers = 7\n'
    toml += '[[files]]\nmatch = "drafts"\nskip = true\n'
    library = make_library({"course.toml": toml, "misc/ice.md": GLACIERS, "drafts/a.md": TIDES})
    assert (library.course().title, [each.lectures for each in library.course().documents()]) == (
        "Earth",
        [(7,)],
    )
    library.correct(Correction(match="ice.md", is_solution=True))
    assert library.course().documents() == []


@pytest.mark.parametrize(
    ("toml", "cause"),
    [("[[files]\n", "line 1"), ('[[files]]\nmatch = "a"\nsolution = true', "files 1 solution")],
)
def test_a_wrong_course_toml_stops_the_ingest_and_loses_nothing(earth, toml, cause):
    folder, home = earth
    (folder / "course.toml").write_text(toml)
    with pytest.raises(UserError, match=cause):
        home.library.ingest(folder)
    assert len(home.library.course().documents()) == len(EARTH)


def test_a_single_file_takes_its_title_and_outlives_a_rescan(earth):
    folder, home = earth
    home.library.add("x.txt", b"Deserts get little rain in a year.", title="Lecture 9: Deserts")
    home.library.ingest(folder)
    assert home.library.course().lectures[9] == "Deserts"
    assert home.library.remove("x.txt") == ["x.txt"]
    assert 9 not in home.library.course().lectures


@pytest.mark.parametrize("path", ["../x.md", "/etc/x.md", "x.exe", "x.pdf"])
def test_a_single_bad_file_is_refused(earth, path):
    with pytest.raises(UserError, match=r"not a path|not added"):
        earth[1].library.add(path, b"words")


def test_courses_stand_side_by_side(earth, write_folder):
    library = earth[1].library
    namesake = write_folder({"Lecture 1.md": "Verbs agree with their subjects."}, "french/course")
    with pytest.raises(UserError, match="--course"):
        library.ingest(namesake)
    library.ingest(namesake, "French")
    assert "Moon" not in found(library.course("french"), "tides")
    with pytest.raises(UserError, match="French, course"):
        library.course()
    library.delete_course("French")
    assert "Moon" in found(library.course(), "tides")


def test_an_emptied_folder_changes_nothing(earth, tmp_path):
    (tmp_path / "unmounted").mkdir()
    with pytest.raises(UserError, match="no files"):
        earth[1].library.ingest(tmp_path / "unmounted", "course")
    assert len(earth[1].library.files()) == len(EARTH)


def test_a_link_out_of_the_folder_is_not_followed(earth, tmp_path):
    folder, home = earth
    (tmp_path / "grades.txt").write_text("Everybody's private grades.")
    (folder / "notes.txt").symlink_to(tmp_path / "grades.txt")
    home.library.ingest(folder)
    assert entries(home.library)["notes.txt"].status == "skipped"


def test_the_migrations_build_the_tables(earth):
    with earth[1].engine.connect() as connection:
        ours = {"include_name": lambda name, kind, _: kind != "table" or name in tables.schema.tables}
        assert compare_metadata(MigrationContext.configure(connection, opts=ours), tables.schema) == []


def test_a_typed_copy_stands_for_one_read_by_ocr():
    reading = Reading(Metadata(), signature(Content("", [Block(TIDES)])), [], [], None, [])
    scan, typed = Source("a.pdf", reading=replace(reading, by_ocr=True)), Source("a.md", reading=reading)
    assert preference(typed, Metadata()) < preference(scan, Metadata())
