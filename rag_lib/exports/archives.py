"""ZIP and tar archives. Nothing is unpacked to disk by name, so a name cannot lead anywhere."""

import gzip
import re
import stat
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from core_lib.errors import UserError
from rag_lib.exports.members import Member

MAX_UNPACKED_MB = 1000
MAX_FILES = 10_000
SUFFIXES = (".zip", ".imscc", ".mbz", ".tar", ".tgz", ".tar.gz")

_DAMAGE = (
    BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    gzip.BadGzipFile,
    NotImplementedError,
    ValueError,
)
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_GARBLED = re.compile(r"[^\x00-\xff]|[\x80-\xff]{3}")
_LINK = "a link, or a name that leads out of the archive"


def is_archive(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


@contextmanager
def opened(file: IO[bytes]) -> Iterator[list[Member]]:
    """Its files, which can be read until the block ends. Moodle writes both formats under one suffix."""
    start = file.read(2)
    file.seek(0)
    with ExitStack() as stack:
        try:
            if start == b"\x1f\x8b":
                file = _gunzipped(file, stack.enter_context(TemporaryFile()))
            if start == b"PK":
                members = _zipped(stack.enter_context(ZipFile(file)))
            else:
                members = _tarred(stack.enter_context(tarfile.TarFile(fileobj=file, errors="replace")))
        except _DAMAGE as error:
            raise UserError("it is cut short, or is not an archive: download it again") from error
        yield members


def _zipped(archive: ZipFile) -> list[Member]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    _check(len(entries), sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise UserError("it has a password: pack it again without one")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise UserError("it is packed by an unusual method: unpack it, and ingest the folder")
    members = []
    for entry in entries:
        name, doubt = _zipped_name(entry)
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        member = _member(name, entry.file_size, partial(archive.open, entry), is_link=is_link)
        members.append(replace(member, doubt=doubt))
    return members


def _zipped_name(entry: ZipInfo) -> tuple[str, str]:
    """Macs write UTF-8 without saying so. Windows writes its own code page, and does not say which."""
    if entry.flag_bits & _NAMED_IN_UTF8:
        return entry.filename, ""
    try:
        return entry.orig_filename.encode("cp437").decode(), ""
    except UnicodeDecodeError:
        doubt = "the archive gives its name in an unknown encoding, so the name could not be read"
        return entry.filename, doubt if _GARBLED.search(entry.filename) else ""


def _gunzipped(file: IO[bytes], target: IO[bytes]) -> IO[bytes]:
    with gzip.open(file) as source:
        header = 0  # Each entry states its size, so a huge one is refused before it is unpacked.
        while piece := source.read(2**20):
            start = target.tell()
            target.write(piece)
            while header < target.tell():
                header += _entry_length(piece[header - start : header - start + tarfile.BLOCKSIZE])
            _check(0, header)
    target.seek(0)
    return target


def _entry_length(header: bytes) -> int:
    try:
        size = max(0, tarfile.TarInfo.frombuf(header, "utf-8", "replace").size)
    except tarfile.HeaderError:  # The padding at the end.
        return tarfile.RECORDSIZE
    return tarfile.BLOCKSIZE + size + -size % tarfile.BLOCKSIZE


def _tarred(archive: tarfile.TarFile) -> list[Member]:
    listed = list(islice(archive, 3 * MAX_FILES))  # Folders have entries too.
    entries = [entry for entry in listed if not entry.isdir()]
    _check(max(len(entries), len(listed) // 3 + 1), sum(entry.size for entry in entries))
    return [
        _member(entry.name, entry.size, partial(archive.extractfile, entry), is_link=not entry.isfile())
        for entry in entries
    ]


def _check(files: int, size: int) -> None:
    remedy = "unpack it and ingest the folder, or split it"
    if files > MAX_FILES:
        raise UserError(f"it holds over the limit of {MAX_FILES:,} files: {remedy}")
    if size > MAX_UNPACKED_MB * 2**20:
        raise UserError(f"it unpacks to over the limit of {MAX_UNPACKED_MB:,} MB: {remedy}")


def _member(name: str, size: int, open_: Callable[[], IO[bytes] | None], *, is_link: bool) -> Member:
    def read() -> bytes:
        try:
            stream = open_()
            return stream.read(size + 1) if stream else b""
        except _DAMAGE as error:
            raise OSError(0, "the archive is damaged there") from error

    parts = re.sub(r"[\x00-\x1f\x7f]", " ", name).replace("\\", "/").split("/")
    path = "/".join(part for part in parts if part not in ("", ".", "..")) or "unnamed"
    return Member(path, size, read, trouble=("skipped", _LINK) if is_link or ".." in parts else None)
