"""The changes that `Indexer.revise` can make to a course."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from core_lib.errors import NotFoundError, UserError
from rag_lib.exports.archives import is_archive
from rag_lib.ingest.corrections import Correction, MadeCorrection
from rag_lib.ingest.identity import as_stay
from rag_lib.ingest.indexer import Change, Sources, commonest
from rag_lib.ingest.intake import Intake, kept_for, refusal
from rag_lib.ingest.uploads import path_in_place_of, predecessor
from rag_lib.storing.catalogue import Version
from rag_lib.storing.manifest import LEFT_OUT, Entry, Source

MAX_PATH_CHARACTERS = 500


def nothing(intake: Intake, version: Version, sources: Sources) -> tuple[Version, Sources]:
    return version, sources


def scan(folder: Path, exclude: Path | None, *, may_move: bool) -> Change:
    def change(intake: Intake, version: Version, sources: Sources) -> tuple[Version, Sources]:
        if version.folder not in (None, str(folder)) and Path(version.folder or "").is_dir() and not may_move:
            raise UserError(
                f"The course {version.name!r} comes from {version.folder}. "
                "Give --course with a new name to keep both, or with this name to replace it."
            )
        found = intake.scan(folder, sources, exclude)
        if all(source.added for source in found.values()):
            raise UserError(f"{folder} holds no files, so nothing was changed. Check the path.")
        newer = {path: _newer(sources.get(path), source) for path, source in found.items()}
        return replace(version, folder=str(folder)), newer

    return change


def _newer(known: Source | None, found: Source) -> Source:
    """An upload stays until the folder's file at its path has changed."""
    if not known or not known.added or known.key == found.key:
        return found if found.added else replace(found, outdates=())
    if known.outdates is None:
        return replace(known, outdates=(found.key,))
    return known if not found.key or found.key in known.outdates else found


def read_file(file: Path) -> bytes:
    try:
        if refused := refusal(file.name, file.stat().st_size):
            raise _not_added(refused)
        return file.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from error


class NothingAddedError(UserError):
    def __init__(self, refused: dict[str, str]) -> None:
        super().__init__(" ".join(refused.values()))
        self.refused = refused


@dataclass
class Upload:
    """Adds files by their paths. One that is refused keeps out no other, and is listed in `refused`.

    A file with no folder takes the place of the one that it is a new version of, unless it is `placed`.
    """

    files: dict[str, bytes]
    now: datetime
    title: str = ""
    replaces: str | None = None
    placed: bool = False
    founds: bool = False  # It makes the course, which must not be there yet.
    refused: dict[str, str] = field(default_factory=dict)

    def __call__(self, intake: Intake, version: Version, sources: Sources) -> tuple[Version, Sources]:
        if self.founds and version.version:
            raise UserError(f"There is a course {version.name!r} already. Give another name.")
        taken: Sources = {}
        for done, (name, data) in enumerate(self.files.items()):
            intake.progress(f"Reading {name}", done, len(self.files))
            try:
                arrived = self._take(intake, version.manifest.entries, sources, _checked(name), data)
                if twice := arrived.keys() & taken.keys():
                    raise UserError(f"{name} was not added: another of these files is also {min(twice)}.")
                taken |= arrived
            except UserError as error:
                self.refused[name] = str(error)
        if not taken:
            raise NothingAddedError(self.refused)
        packages = {source.package for source in taken.values()} - {""}
        replaced = {source.replaces for source in taken.values()}
        kept = {
            path: source
            for path, source in sources.items()
            if not (source.added and source.package in packages) and not (path in replaced and source.trouble)
        }
        return _taken_back(version, taken), kept | {
            path: replace(source, outdates=_in_folder(intake, version.folder, path, sources.get(path)))
            for path, source in taken.items()
        }

    def _take(
        self, intake: Intake, entries: list[Entry], sources: Sources, name: str, data: bytes
    ) -> Sources:
        def read_at(path: str) -> Sources:
            read = intake.read(intake.take_upload(path, data, self.title, sources))
            if any(source.holds_questions for source in read.values()):
                return read
            if (source := read.get(path)) and source.trouble and not (source.key and kept_for(path)):
                raise _not_added(replace(source, path=name))
            if not any(source.reading or kept_for(source.path) for source in read.values()):
                reasons = {source.path: source.trouble[1] for source in read.values() if source.trouble}
                raise UserError(f"{name} was not added: nothing in it can be indexed. {commonest(reasons)}")
            return read

        replaced = self.replaces
        if replaced is None:
            arrived = read_at(name)
            if self.placed or "/" in name or name in sources or name not in arrived:
                return arrived
            files = [
                replace(as_stay(sources[each.path], self.now), document=each.document) for each in entries
            ]
            if not (replaced := predecessor(as_stay(arrived[name], self.now), files)):
                return arrived
        elif is_archive(name):
            raise UserError(f"{name} is an archive, and cannot replace one file. Upload it by itself.")
        entry = next((entry for entry in entries if entry.path == replaced), None)
        if not entry:
            raise NotFoundError(f"The course has no file {replaced!r} to replace. Give its whole path.")
        path = path_in_place_of(entry, name, entries)
        source = read_at(path)[path]
        is_news = self.replaces or path not in sources or sources[path].key != source.key
        return {path: replace(source, replaces=replaced) if is_news else source}


def _taken_back(version: Version, taken: Sources) -> Version:
    """A replacement is used, though it lands on the path of a copy that was left out."""
    left_out = {entry.path for entry in version.manifest.entries if entry.reason == LEFT_OUT}
    stated = [
        {"match": f"/{path}", "skip": False}
        for path, source in taken.items()
        if path in left_out and source.replaces and source.replaces not in left_out
    ]
    return replace(version, corrections=[*version.corrections, *stated])


def _checked(path: str) -> str:
    parts = PurePosixPath(path.replace("\\", "/")).parts
    if not parts or {"/", ".."} & set(parts) or not path.isprintable() or len(path) > MAX_PATH_CHARACTERS:
        raise UserError(
            f"{path[:80]!r} is not a path within a course. Use one such as 'Lectures/Lecture 3.pdf'."
        )
    return "/".join(parts)


def _in_folder(intake: Intake, folder: str | None, path: str, known: Source | None) -> tuple[str, ...] | None:
    """The keys of what the course's folder has at this path: when it was last scanned, and now."""
    scanned = () if not known else known.outdates if known.added else (known.key,)
    if scanned is None or not folder or not known:
        return scanned
    try:
        now = intake.take_upload(path, read_file(Path(folder, path)), "", {})
    except UserError:  # The file has gone, or this machine cannot see the folder.
        return scanned
    return tuple(sorted({*scanned, now[path].key}))


def remove(paths: list[str]) -> Change:
    return lambda _, version, sources: (
        version,
        {p: source for p, source in sources.items() if p not in paths},
    )


def correct(correction: Correction, entries: list[Entry]) -> Change:
    """It covers each file's document. Only leaving out a copy, or taking it back, is for that file alone."""
    stated = correction.model_dump(exclude_none=True, exclude={"match", "skip"})

    def change(intake: Intake, version: Version, sources: Sources) -> tuple[Version, Sources]:
        indexed, made = {entry.document for entry in version.manifest.indexed}, []
        for entry in entries:
            whole = MadeCorrection(match=f"/{entry.path}", document=entry.document)
            made += [whole.model_copy(update=stated)] if stated else []
            if correction.skip is not None:
                is_a_copy = entry.status != "indexed" and entry.document in indexed
                document = None if is_a_copy else entry.document
                made.append(MadeCorrection(match=whole.match, document=document, skip=correction.skip))
        stored = [each.model_dump(mode="json", exclude_none=True) for each in made]
        return replace(version, corrections=[*version.corrections, *stored]), sources

    return change


def _not_added(source: Source) -> UserError:
    return UserError(f"{source.path} was not added: {source.trouble and source.trouble[1]}.")
