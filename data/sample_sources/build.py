"""Build the sample course's PDFs from the Typst sources in this folder, which is laid out like the course."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import typst

SOURCES = Path(__file__).resolve().parent
COURSE = SOURCES.parent / "sample_course"
TIMESTAMP = datetime(2027, 1, 4, tzinfo=UTC)
SOLUTION_FOLDERS = {"Assignments": "Assignment Solutions", "Exams": "Exams"}


def documents() -> Iterator[tuple[Path, Path, bool]]:
    """Yield each PDF's source, its path in the course, and whether it shows solutions."""
    for source in sorted(SOURCES.glob("*/**/*.typ")):
        path = source.relative_to(SOURCES).with_suffix(".pdf")
        yield source, path, False
        if folder := SOLUTION_FOLDERS.get(path.parent.name):
            yield source, Path(folder, f"{path.stem} Solutions.pdf"), True


def build(course: Path) -> list[Path]:
    """Write every PDF under `course` and return their relative paths."""
    written = []
    for source, path, solutions in documents():
        pdf = typst.compile(
            str(source),
            root=str(SOURCES),
            ignore_system_fonts=True,
            timestamp=TIMESTAMP,
            sys_inputs={"solutions": "shown" if solutions else "hidden"},
        )
        target = course / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(pdf)
        written.append(path)
    return written


if __name__ == "__main__":
    print(f"Built {len(build(COURSE))} PDFs in {COURSE}")
