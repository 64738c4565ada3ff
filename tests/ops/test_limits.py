"""Input that is far too large is refused for its size, before the work or the memory is spent on it."""

import json
import os
import subprocess
import sys
import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import pymupdf
import pytest

from campus_lib.importing.sheets import Upload, read_sheets
from core_lib.errors import UserError
from eval.faults.school import enrol, found_school
from rag_lib.ingest import confinement
from rag_lib.ingest import workers as reading
from rag_lib.pdf.pages import render_page
from rag_lib.readers import read
from rag_lib.storing.manifest import Source
from tests.rag.files import TIDES, docx, pdf
from tests.serving import serving

MB = 2**20
PEAK_MB = 600  # Of the largest process. The files unpack to gigabytes.

linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="Memory is capped and measured as Linux does."
)


def swollen_pdf(megabytes):
    """One page that writes a word, over and over. Each flushed piece packs to the same bytes."""
    packer, piece = zlib.compressobj(), b"BT (tide) Tj ET\n" * (MB // 16)
    first, later = (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    document = pymupdf.open(stream=pdf(TIDES))
    contents = document[0].get_contents()[0]
    document.update_stream(contents, first + later * (megabytes - 1) + packer.flush(), compress=False)
    document.xref_set_key(contents, "Filter", "/FlateDecode")
    return document.tobytes()


def long_pdf(pages):
    document = pymupdf.open(stream=pdf(TIDES))
    page = document.xref_object(document.page_xref(0))
    copies = [document.get_new_xref() for _ in range(pages)]
    for copy in copies:
        document.update_object(copy, page)
    tree = int(document.xref_get_key(document.pdf_catalog(), "Pages")[1].split()[0])
    document.xref_set_key(tree, "Kids", f"[{' '.join(f'{copy} 0 R' for copy in copies)}]")
    document.xref_set_key(tree, "Count", str(pages))
    return document.tobytes()


def swollen_office_file(part, megabytes):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(part, b"<p/>" * (megabytes * MB // 4))
    return file.getvalue()


def crowded_zip(files):
    with ZipFile(file := BytesIO(), "w") as archive:
        for number in range(files):
            archive.writestr(f"{number}.txt", "tide")
    return file.getvalue()


@linux_only
def test_oversized_files_are_listed_with_their_limit_and_cost_little_memory(write_folder, tmp_path):
    folder = write_folder(
        {
            "good.docx": docx("Tides", TIDES),
            "swollen.pdf": swollen_pdf(4000),
            "long.pdf": long_pdf(6000),
            "heavy.pdf": pdf(TIDES),
            "swollen.docx": swollen_office_file("word/document.xml", 50),
            "swollen.pptx": swollen_office_file("ppt/slides/slide1.xml", 50),
            "swollen.epub": swollen_office_file("chapter.xhtml", 50),
            "log.txt": b"tide " * 3 * MB,
            "log.html": b"<p>tide " * 6 * MB,
            "pictured.md": f"# Tides\n\n![](data:image/png;base64,{'A' * 11 * MB})\n\nThe moon pulls the sea.",
            "crowded.zip": crowded_zip(10_001),
        }
    )
    os.truncate(folder / "heavy.pdf", 4000 * MB)
    # A child starts with its parent's peak, so a small process stands between pytest and the ingest.
    report_peak = (
        "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    *lines, peak = subprocess.check_output(
        [sys.executable, "-c", report_peak, sys.executable, "-m", "tutor_app", "ingest", folder, "--json"],
        env={**os.environ, "TUTOR_HOME": str(tmp_path / "home")},
    ).splitlines()
    reasons = {line["path"]: line["reason"] for line in map(json.loads, lines)}
    assert int(peak) < PEAK_MB * 1024
    assert not reasons["good.docx"] and not reasons["pictured.md"]
    assert "5000 pages" in reasons["long.pdf"] and "200 MB" in reasons["heavy.pdf"]
    assert all("unpacks" in reasons[f"swollen.{kind}"] for kind in ("pdf", "docx", "pptx", "epub"))
    assert "10 MB" in reasons["log.txt"] and "40 MB" in reasons["log.html"]
    assert "10,000 files" in reasons["crowded.zip"]


@linux_only
def test_a_file_within_the_limits_that_outgrows_the_memory_cap_costs_only_itself(monkeypatch):
    monkeypatch.setattr(confinement, "MEMORY_MB", 500)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Or NumPy reserves memory for every core.
    wide = "🌊".encode() + b" " * 120 * MB  # For that one character, Python gives each four bytes.
    files = [(Source("wide.txt"), wide), (Source("good.md"), TIDES.encode())]
    (swollen, _), (good, _) = reading.read_all(files)
    assert swollen.trouble == ("failed", "reading it takes too much memory: split it")
    assert good.reading


def test_a_sheet_of_endless_empty_rows_is_refused():
    with pytest.raises(UserError, match="2,000,000 rows"):
        read_sheets(Upload("grades.csv", b"Student ID,Grade" + b"\n" * 40 * MB), len)


def test_a_word_file_with_a_large_plain_bitmap_is_within_the_limits():
    with ZipFile(file := BytesIO(docx("Tides", TIDES)), "a", ZIP_DEFLATED) as archive:
        archive.writestr("word/media/image1.bmp", bytes(33 * MB))
    assert read("tides.docx", file.getvalue()).blocks[-1].text == TIDES


def test_a_very_long_message_is_refused_and_leaves_no_thread(new_home, command):
    found_school(home := new_home())
    ada = enrol(home, "ada")
    assert "limit is 8,000" in command("ask", "--student", "ada", "tide " * MB, home=home.path)[1]
    with serving(home) as served:
        client = served.client("ada")
        assert client.post("/api/chat", json={"message": "tide " * 2000}).status_code == 400
        assert client.post("/api/chat", json={"message": "tide " * MB}).status_code == 413
    assert not home.tutor.threads(ada)


def test_showing_a_scanned_page_again_and_again_keeps_no_memory():
    scan = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 1600, 1600))
    scan.clear_with(220)
    with pymupdf.open() as document:
        document.new_page().insert_image(pymupdf.Rect(0, 0, 595, 842), stream=scan.tobytes("jpeg"))
        data = document.tobytes()
    sizes = []
    for _ in range(20):
        render_page(data, 1)
        sizes.append(psutil.Process().memory_info().rss)
    assert sizes[-1] - sizes[4] < 4 * scan.size
