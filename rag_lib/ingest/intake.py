"""Files taken into the catalogue: stored, and read if they are new or their reader has changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Literal

from core_lib.errors import UserError
from rag_lib import readers
from rag_lib.exports.archives import MAX_UNPACKED_MB, is_archive
from rag_lib.exports.canvas import with_own_state
from rag_lib.exports.members import Member, within
from rag_lib.exports.placing import folder_for
from rag_lib.exports.submissions import is_submission
from rag_lib.ingest.corrections import FILE_NAME as CORRECTIONS_FILE
from rag_lib.ingest.discovery import in_archive, in_folder
from rag_lib.ingest.text_limit import why_too_long
from rag_lib.ingest.workers import read_all
from rag_lib.progress import Progress
from rag_lib.question_formats import SUFFIXES, question_format
from rag_lib.storing.catalogue import Catalogue
from rag_lib.storing.manifest import Listing, Source
from rag_lib.withholding.names import with_doubts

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
_OTHER_ARCHIVES = (".7z", ".rar", ".gz")
_QUESTIONS = "questions with their keys, set for practice once released, and never searched"
_KEYED = Listing(hidden="it is a file of questions with their keys")
_STUDENTS_WORK = "it is named as students' submissions are, and those are never read"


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
    if is_submission(f"{path}/" if is_archive(path) else path):
        return Source(path, trouble=("skipped", _STUDENTS_WORK))
    if not kept_for(path) and not is_archive(path) and (reason := _why_not_read(path)):
        return Source(path, trouble=("skipped", reason))
    return _too_large(path, size)


def _too_large(path: str, size: int) -> Source | None:
    limit = MAX_UNPACKED_MB if is_archive(path) else MAX_FILE_MB
    if size > limit * 2**20:
        return Source(path, trouble=("failed", f"it is over the limit of {limit:,} MB: split it"))
    return None


def _why_not_read(path: str) -> str:
    suffix, name = readers.suffix(path), PurePosixPath(path).name.lower()
    if name.endswith(".toml.txt"):  # As Notepad saves it. Read as text, a bank would show its keys.
        return "its name ends in .toml.txt: take off the .txt"
    if name == CORRECTIONS_FILE:
        return "corrections count only at the top of the course folder: move it there"
    if suffix in _OTHER_ARCHIVES:
        return f"{suffix} archives are not opened: unpack it, or pack it as a ZIP"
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
        found: dict[str, Source] = {}
        for member in in_folder(folder, exclude):
            if is_archive(member.path) and not member.trouble and not refusal(member.path, member.size):
                found |= self._take_packed(member, known)
            else:
                found[member.path] = self._take(member, known)
        return {path: source for path, source in known.items() if source.added} | found

    def take_upload(self, path: str, data: bytes, title: str, known: dict[str, Source]) -> dict[str, Source]:
        """One file, or those of an archive: stored, and not yet read."""
        if not is_archive(path) or refusal(path, len(data)):
            member = with_own_state(Member(path, len(data), lambda: data, title=title))
            return {path: self._take(member, known, added=True)}
        try:
            with in_archive(BytesIO(data)) as (top, members):
                if not members:
                    raise UserError("it holds no course material")
                if is_submission(f"{top}/"):
                    raise UserError(_STUDENTS_WORK)
                folder = folder_for(path, top, [member.path for member in members], known)
                taken = [self._take(each.under(folder), known, package=path, added=True) for each in members]
        except UserError as error:
            raise UserError(f"{path} was not added: {error}.") from error
        return {source.path: source for source in taken}

    def read(self, sources: dict[str, Source]) -> dict[str, Source]:
        reader = readers.version()
        unread = [
            source
            for source in sources.values()
            if source.key and source.reader != reader and readers.suffix(source.path) in readers.READERS
            if not source.holds_questions
        ]
        done = {}
        for source, blocks in read_all(self._originals(unread)):
            if blocks:
                self.catalogue.store(self.course, source.key, {"blocks": blocks})
            done[source.path] = replace(source, reader=reader)
            self.progress("Reading", len(done), len(unread))
        return with_doubts(sources | done)

    def _originals(self, sources: list[Source]) -> Iterator[tuple[Source, bytes]]:
        return ((source, self.catalogue.blob(self.course, "original", source.key)) for source in sources)

    def _take_packed(self, archive: Member, known: dict[str, Source]) -> dict[str, Source]:
        """An archive in the folder counts as a folder of that name."""
        try:
            with in_archive(BytesIO(archive.read())) as (top, members):
                placed = (
                    replace(each, stamp=archive.stamp).under(top).under(archive.path) for each in members
                )
                around = (replace(each, listing=within(each.listing, archive.listing)) for each in placed)
                taken = [self._take(member, known, package=archive.path) for member in around]
        except (UserError, OSError) as error:
            reason = f"it cannot be opened: {error.strerror}" if isinstance(error, OSError) else str(error)
            return {archive.path: Source(archive.path, trouble=("failed", reason))}
        itself = Source(
            archive.path, trouble=("skipped", "an archive, whose files are listed under its name")
        )
        return {source.path: source for source in (itself, *taken)}

    def _take(
        self, member: Member, known: dict[str, Source], package: str = "", added: bool = False
    ) -> Source:
        path, before = member.path, known.get(member.path)
        if holds_questions := _holds_questions(member):
            member = replace(member, kept=_QUESTIONS, listing=within(member.listing, _KEYED))
        if before and before.holds_questions != holds_questions:
            before = replace(before, key="")  # As it was read, it was something else.
        # A title that an instructor gave a file outlasts a scan. One from an export is the export's to change.
        title = member.title or (before.title if before and not added and not before.listing.title else "")
        source = Source(
            path, "", member.stamp, title, added, doubt=member.doubt, listing=member.listing, package=package
        )
        if trouble := _trouble(member):
            return replace(source, stamp="", trouble=trouble)
        if before and before.key and member.stamp and (before.stamp, before.title) == (member.stamp, title):
            return _as_read(source, before)
        try:
            data = member.read()
        except OSError as error:
            return replace(source, stamp="", trouble=("failed", f"it cannot be opened: {error.strerror}"))
        if reason := not member.kept and why_too_long(path, data):
            return replace(source, stamp="", trouble=("failed", reason))
        key = sha256(data).hexdigest()[:32] + readers.suffix(path)
        if before and (before.key, before.title) == (key, title):
            return _as_read(source, before)
        self.catalogue.store(self.course, key, {"original": data})
        purpose = member.kept or kept_for(path)
        trouble = ("skipped", purpose) if purpose else None
        return replace(source, key=key, trouble=trouble, holds_questions=holds_questions)


def _holds_questions(member: Member) -> bool:
    if member.trouble or member.size > MAX_FILE_MB * 2**20 or is_submission(member.path):
        return False
    try:
        return readers.suffix(member.path) in SUFFIXES and bool(question_format(member.path, member.read()))
    except OSError:  # It is reported when the file is taken.
        return False


def _trouble(member: Member) -> tuple[Literal["skipped", "failed"], str] | None:
    refused = (_too_large if member.kept else refusal)(member.path, member.size)
    if not member.trouble and not refused and is_archive(member.path):
        return "skipped", "an archive inside an archive is not opened: add it by itself"
    return member.trouble or (refused.trouble if refused else None)


def _as_read(source: Source, before: Source) -> Source:
    """The same bytes, where they now are."""
    place = ("stamp", "added", "doubt", "listing", "package")
    return replace(before, **{name: getattr(source, name) for name in place})
