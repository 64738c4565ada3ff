"""Files taken into the catalogue: stored, and read if they are new or their reader has changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PurePosixPath

from rag_lib import readers
from rag_lib.catalogue import Catalogue
from rag_lib.ingest.corrections import FILE_NAME as CORRECTIONS_FILE
from rag_lib.ingest.discovery import find_files
from rag_lib.ingest.reading import read_all
from rag_lib.manifest import Source
from rag_lib.progress import Progress

MAX_FILE_MB = 200
PICTURES = (".png", ".jpg", ".jpeg", ".gif")
_BANK = re.compile(r"(.*[\W_])?bank\.toml", re.IGNORECASE)
_CONVERT = {
    ".doc": ".docx",
    ".odt": ".docx",
    ".rtf": ".docx",
    ".ppt": ".pptx",
    ".odp": ".pptx",
    ".key": ".pdf",
    ".pages": ".docx",
    ".pps": ".pptx",
    ".ppsx": ".pptx",
}
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".imscc", ".mbz")


def is_bank(path: str) -> bool:
    return bool(_BANK.fullmatch(PurePosixPath(path).name))


def kept_for(path: str) -> str | None:
    """Why a file that is not searched is stored all the same."""
    if path.lower() == CORRECTIONS_FILE:
        return "corrections, applied to the other files"
    if is_bank(path):
        return "a problem bank, used for practice and never searched"
    return "a picture, shown only with a page that uses it" if readers.suffix(path) in PICTURES else None


def refusal(path: str, size: int) -> Source | None:
    """A file that is not worth opening, with the reason."""
    if not kept_for(path) and (reason := _why_not_read(path)):
        return Source(path, trouble=("skipped", reason))
    if size > MAX_FILE_MB * 2**20:
        return Source(path, trouble=("failed", f"it is over the limit of {MAX_FILE_MB} MB: split it"))
    return None


def _why_not_read(path: str) -> str:
    suffix, name = readers.suffix(path), PurePosixPath(path).name.lower()
    if name.endswith(".toml.txt"):  # As Notepad saves it. Read as text, a bank would show its keys.
        return "its name ends in .toml.txt: take off the .txt"
    if name == CORRECTIONS_FILE:
        return "corrections count only at the top of the course folder: move it there"
    if suffix in _ARCHIVES:
        return "archives are not opened: unpack it into the folder"
    if suffix in readers.READERS:
        return ""
    remedy = f": save it as {_CONVERT[suffix]}" if suffix in _CONVERT else ""
    return f"{suffix} files are not read{remedy}" if suffix else "its name gives no format"


@dataclass(frozen=True)
class Intake:
    catalogue: Catalogue
    course: str
    progress: Progress

    def scan(self, folder: Path, known: dict[str, Source], exclude: Path | None) -> dict[str, Source]:
        """The folder's files as they now are, and those that were added singly."""
        found = {
            path: self._from_disk(folder, path, file, known.get(path))
            for path, file in find_files(folder, exclude)
        }
        return {path: source for path, source in known.items() if source.added} | found

    def take(self, source: Source, data: bytes, known: Source | None = None) -> Source:
        key = sha256(data).hexdigest()[:32] + readers.suffix(source.path)
        if known and (known.key, known.title) == (key, source.title):
            return replace(known, stamp=source.stamp, added=source.added)
        self.catalogue.store(self.course, key, {"original": data})
        purpose = kept_for(source.path)
        return replace(source, key=key, trouble=("skipped", purpose) if purpose else None)

    def read(self, sources: dict[str, Source]) -> dict[str, Source]:
        reader = readers.version()
        unread = [s for s in sources.values() if s.key and s.reader != reader and not kept_for(s.path)]
        done = {}
        for source, blocks in read_all(self._originals(unread)):
            if blocks:
                self.catalogue.store(self.course, source.key, {"blocks": blocks})
            done[source.path] = replace(source, reader=reader)
            self.progress("Reading", len(done), len(unread))
        return sources | done

    def _originals(self, sources: list[Source]) -> Iterator[tuple[Source, bytes]]:
        return ((source, self.catalogue.blob(self.course, "original", source.key)) for source in sources)

    def _from_disk(self, folder: Path, path: str, file: Path, known: Source | None) -> Source:
        if file.is_symlink() and (file.is_dir() or not file.resolve().is_relative_to(folder)):
            return Source(path, trouble=("skipped", "a link to a folder, or out of the course: copy it in"))
        try:
            status = file.stat()
            if not file.is_file():
                return Source(path, trouble=("failed", "it cannot be opened: check its permissions"))
            stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
            if known and known.stamp == stamp:
                return known
            source = Source(path, stamp=stamp, title=known.title if known else "")
            if refused := refusal(path, status.st_size):
                return refused
            data = file.read_bytes()
        except OSError as error:
            return Source(path, trouble=("failed", f"it cannot be opened: {error.strerror}"))
        return self.take(source, data, known)
