"""The files in a course folder or an archive. The folder is only ever read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from rag_lib import exports
from rag_lib.exports import archives
from rag_lib.exports.members import Member

_LITTER = {"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}


def in_folder(folder: Path, exclude: Path | None = None) -> list[Member]:
    """A folder that is not entered comes as itself."""

    def walk(directory: Path) -> Iterator[Path]:
        for entry in sorted(directory.iterdir()):
            if _is_litter(entry.name) or entry == exclude:
                continue
            if entry.is_dir() and not entry.is_symlink() and os.access(entry, os.R_OK | os.X_OK):
                yield from walk(entry)
            else:
                yield entry

    return exports.material([_on_disk(folder, file) for file in walk(folder)])


@contextmanager
def in_archive(file: IO[bytes]) -> Iterator[tuple[str, list[Member]]]:
    """The one folder that holds everything, if there is one, and the files under it."""
    with archives.opened(file) as packed:
        members = [member for member in packed if not any(map(_is_litter, member.path.split("/")))]
        tops = {"".join(member.path.partition("/")[:2]) for member in members}
        top = tops.pop() if len(tops) == 1 and "/" in members[0].path else ""
        yield (
            top[:-1],
            exports.material([replace(each, path=each.path.removeprefix(top)) for each in members]),
        )


def _on_disk(folder: Path, file: Path) -> Member:
    path = os.fsencode(file.relative_to(folder).as_posix()).decode(errors="backslashreplace")
    if file.is_symlink() and (file.is_dir() or not file.resolve().is_relative_to(folder)):
        return Member(path, trouble=("skipped", "a link to a folder, or out of the course: copy it in"))
    try:
        status = file.stat()
    except OSError as error:
        return Member(path, trouble=("failed", f"it cannot be opened: {error.strerror}"))
    if not file.is_file():
        return Member(path, trouble=("failed", "it cannot be opened: check its permissions"))
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return Member(path, status.st_size, file.read_bytes, stamp)


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER
