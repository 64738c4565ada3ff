"""A Moodle backup. Only the fields and file areas that staff fill are named here, so no student's work is taken."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from posixpath import basename, join
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, tostring

from rag_lib.exports.members import QUIZ, Export, Member, as_name, text, within
from rag_lib.exports.moodle_access import HIDDEN, NULL, access, moment
from rag_lib.exports.moodle_bank import Bank
from rag_lib.storing.manifest import Listing

MANIFEST = "moodle_backup.xml"
_QUESTIONS = "questions.xml"
_TEXTS = ("intro", "content", "activity", "instructauthors")
_FILE_AREAS = ("intro", "content", "introattachment", "activityattachment")
_HOLD_FILES = ("resource", "folder")
_OPENING = ("allowsubmissionsfromdate", "timeopen", "available")
_OWN_FILE = "@@PLUGINFILE@@"


class Place(NamedTuple):
    folder: str = ""
    listing: Listing = Listing()


def material(export: Export) -> Iterator[Member]:
    return _Backup(export).material()


class _Backup:
    def __init__(self, export: Export) -> None:
        self._export, self._contents = export, export.xml(MANIFEST)
        self._order = count()
        self._stored = {member.name: member for path, member in export.files.items() if path[:6] == "files/"}
        self._files: dict[tuple[str, str], list[Element]] = defaultdict(list)
        for file in export.xml("files.xml").iter("file"):
            if text(file, "filename") != ".":
                self._files[text(file, "component"), text(file, "filearea")].append(file)
        self._sections = {
            text(each, "sectionid"): f"{text(each, 'directory')}/section.xml"
            for each in self._contents.iterfind("information/contents/sections/section")
        }
        self._bank = Bank(export.xml(_QUESTIONS))
        self._subsections: dict[str, Place] = {}
        self._places: dict[str, Place] = {}

    def material(self) -> Iterator[Member]:
        activities = self._contents.findall("information/contents/activities/activity")
        for listed in activities:
            yield from self._activity(listed)
        for identifier in self._sections:
            yield from self._section(identifier)
        for category, questions in self._bank.rest():
            yield self._questions(questions, category, Place("Question bank"))

    def _section(self, identifier: str) -> Iterator[Member]:
        """Its summary, the first time that it is met."""
        if identifier in self._places:
            return
        path = self._sections.get(identifier, f"sections/section_{identifier}/section.xml")
        section = self._export.xml(path)
        name, number = _field(section, "name"), text(section, "number")
        outer = Place()
        if text(section, "component") == "mod_subsection":
            outer = self._subsections.get(text(section, "itemid"), Place("", HIDDEN))
        folder = as_name(name) or (f"Topic {number}" if number.isdecimal() and int(number) else "")
        place = Place(join(outer.folder, folder), within(access(section), outer.listing))
        self._places[identifier] = place
        if summary := _field(section, "summary"):
            yield self._page(path, "Summary", summary, place, title=name or "Summary")
        yield from self._attached("course", "section", "itemid", identifier, _beside(place, "Summary"))

    def _activity(self, listed: Element) -> Iterator[Member]:
        kind, directory = text(listed, "modulename"), text(listed, "directory")
        module, path = self._export.xml(f"{directory}/module.xml"), f"{directory}/{kind}.xml"
        section = text(listed, "sectionid") or text(module, "sectionid")
        yield from self._section(section)
        root = self._export.xml(path)
        if not len(root):
            yield Member(path, trouble=("failed", "the backup lacks this activity: make it again"))
            return
        own, around = root[0], self._places[section]
        name = _field(own, "name") or kind
        opens = (Listing(opens=moment(own, each)) for each in _OPENING)
        listing = within(access(module), around.listing, *opens, QUIZ if kind == "quiz" else Listing())
        place = Place(around.folder, listing)
        if kind == "subsection":
            self._subsections[root.get("id", "")] = place
            return
        body = "".join(_field(own, each) for each in _TEXTS)
        label = {"assign": "Assignment", "quiz": "Quiz"}.get(kind, "")
        if body or kind == "quiz":
            yield self._page(path, name, body, place, title=name).of_kind(label)
        elif kind not in (*_HOLD_FILES, "book"):
            reason = f"a Moodle {kind}: only its description is read, and it has none"
            yield Member(self._path(place, name, ".html"), trouble=("skipped", reason))
        if kind == "quiz" and len(questions := self._bank.of_quiz(own)):
            yield self._questions(questions, name, place)
        yield from self._chapters(path, own, _beside(place, name))
        yield from self._activity_files(kind, root.get("contextid", ""), name, place)

    def _activity_files(self, kind: str, context: str, name: str, place: Place) -> Iterator[Member]:
        for area in _FILE_AREAS:
            alone = (kind, area) == ("resource", "content")
            where = place if alone else _beside(place, name)
            files = list(self._attached(f"mod_{kind}", area, "contextid", context, where))
            if alone and files:  # The first is the one that the link opens.
                files[0] = files[0].listed(replace(files[0].listing, title=name))
            yield from files

    def _chapters(self, path: str, book: Element, place: Place) -> Iterator[Member]:
        for chapter in sorted(book.iterfind("chapters/chapter"), key=lambda c: text(c, "pagenum").zfill(6)):
            hidden = HIDDEN if text(chapter, "hidden") == "1" else Listing()
            here, title = Place(place.folder, within(place.listing, hidden)), _field(chapter, "title")
            yield self._page(path, title, _field(chapter, "content"), here, title=title)
            yield from self._attached(
                "mod_book", "chapter", "itemid", chapter.get("id", ""), _beside(here, title)
            )

    def _questions(self, questions: Element, name: str, place: Place) -> Member:
        made = self._export.files[_QUESTIONS].holding(self._path(place, name, ".xml"), tostring(questions))
        return made.as_questions(replace(place.listing, title=name, order=next(self._order)))

    def _page(self, origin: str, name: str, body: str, place: Place, *, title: str) -> Member:
        body = body.replace(_OWN_FILE, quote(as_name(name)))
        page = self._export.files[origin].page(self._path(place, name, ".html"), title, body)
        return page.listed(replace(place.listing, title=title, order=next(self._order)))

    def _attached(self, component: str, area: str, field: str, owner: str, place: Place) -> Iterator[Member]:
        files = [file for file in self._files[component, area] if text(file, field) == owner]
        for file in sorted(files, key=lambda each: text(each, "sortorder") in ("", "0")):
            parts = [*text(file, "filepath").split("/"), basename(text(file, "filename"))]
            path = self._export.new_path(join(place.folder, *filter(None, map(as_name, parts))))
            listing = replace(place.listing, order=next(self._order))
            lacking = Member(path, trouble=("failed", "the backup was made without its files: make it again"))
            yield replace(self._stored.get(text(file, "contenthash"), lacking), path=path, listing=listing)

    def _path(self, place: Place, name: str, suffix: str) -> str:
        return self._export.new_path(join(place.folder, (as_name(name) or "Untitled") + suffix))


def _beside(place: Place, name: str) -> Place:
    """The folder for the files that belong to the page of this name."""
    return Place(join(place.folder, as_name(name)), place.listing)


def _field(element: Element, name: str) -> str:
    return text(element, name).replace(NULL, "")
