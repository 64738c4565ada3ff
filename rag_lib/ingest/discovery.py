"""The files in a course folder. The folder is only ever read."""

import os
from collections.abc import Iterator
from pathlib import Path

_LITTER = {"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}


def find_files(folder: Path, exclude: Path | None = None) -> Iterator[tuple[str, Path]]:
    """Each file's path within the course, and on disk. A folder that is not entered comes as itself."""

    def walk(directory: Path) -> Iterator[Path]:
        for entry in sorted(directory.iterdir()):
            if _is_litter(entry.name) or entry == exclude:
                continue
            if entry.is_dir() and not entry.is_symlink() and os.access(entry, os.R_OK | os.X_OK):
                yield from walk(entry)
            else:
                yield entry

    for file in walk(folder):
        yield os.fsencode(file.relative_to(folder).as_posix()).decode(errors="backslashreplace"), file


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER
