"""An IMS Common Cartridge or content package, as Canvas, Brightspace, Blackboard and Moodle export them."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from posixpath import dirname, join, normpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from core_lib.errors import UserError
from rag_lib.exports import canvas
from rag_lib.exports.members import QUIZ, Export, Member, as_name, text, within
from rag_lib.ingest.labels import read_labels
from rag_lib.storing.manifest import Listing

MANIFEST = "imsmanifest.xml"
_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_PAGES = (".html", ".htm")
_USES = {"assignment": "Assignment", "syllabus": "Syllabus"}
_FOR_STAFF = Listing(hidden="the export marks it as for instructors")


def material(export: Export) -> Iterator[Member]:
    return _Cartridge(export).material()


class _Cartridge:
    def __init__(self, export: Export) -> None:
        self._export, self._manifest = export, export.xml(MANIFEST)
        self._resources = list(self._manifest.iter("resource"))
        if any("x-bb-" in resource.get("type", "") for resource in self._resources):
            raise UserError("Blackboard's own format is not read: export a Common Cartridge")
        self._by_id = {resource.get("identifier", ""): resource for resource in self._resources}
        self._fallbacks = {
            variant.get("identifierref"): resource
            for resource in self._resources
            for variant in resource.iter("variant")
        }
        self._paths = {path.casefold(): path for path in export.files}
        self._canvas = canvas.Settings(export, self._manifest)
        self._items = self._organisation()

    def material(self) -> Iterator[Member]:
        """A file that several resources use is as closed as the most closed of them."""
        found: dict[str, Member] = {}
        outright = [resource for resource in self._resources if resource.find("variant") is None]
        for resource in sorted(outright, key=lambda each: each.get("identifier") not in self._items):
            for member in self._of_resource(resource):
                first = found.get(member.path, member)
                listing = within(first.listing, member.listing)
                found[member.path] = replace(first, listing=listing, kept=first.kept or member.kept)
        return map(self._placed, (self._export.files | found).values())

    def _placed(self, member: Member) -> Member:
        """With what its folder says of it."""
        path = member.path
        if path.endswith(".qti"):
            return member.as_questions(member.listing)
        is_setting = path.endswith(".xml") or (dirname(path) == canvas.SETTINGS and path != canvas.SYLLABUS)
        if is_setting and not member.kept:
            return replace(member, trouble=("skipped", "the export's own settings"))
        return replace(member, listing=within(member.listing, self._canvas.of_path(path)))

    def _organisation(self) -> dict[str, Listing]:
        """Each resource's title and place in the table of contents."""
        items: dict[str, Listing] = {}
        waiting = [(each, Listing()) for each in self._manifest.findall("organizations/organization")[::-1]]
        while waiting:
            item, around = waiting.pop()
            hidden = "the export hides it" if item.get("isvisible", "").lower() in ("false", "0") else ""
            dated = canvas.access(
                {"unlock_at": item.get("date_start", ""), "lock_at": item.get("date_end", "")}, closes=True
            )
            listing = within(Listing(text(item, "title"), len(items), hidden), dated, around)
            if reference := item.get("identifierref"):
                items.setdefault(reference, listing)
            if read_labels(listing.title).is_solution and item.tag == "item":
                listing = within(listing, Listing(hidden=f"it is filed under {listing.title!r}"))
            waiting += [(child, listing) for child in item.findall("item")[::-1]]
        return items

    def _of_resource(self, resource: Element) -> Iterator[Member]:
        identifier, kind = resource.get("identifier", ""), resource.get("type", "").lower()
        own = self._files(resource) + self._files(self._fallbacks.get(identifier))
        needed = [
            file
            for dependency in resource.iter("dependency")
            for file in self._files(self._by_id.get(dependency.get("identifierref", "")))
        ]
        is_plain = kind == "webcontent" or not own or dirname(own[0].path) == canvas.SETTINGS
        described = [] if is_plain else [file for file in own + needed if file.path.endswith(".xml")]
        roots = [self._export.xml(file.path) for file in described]
        roles = {text(role, "value") for role in resource.iter("intendedEndUserRole")}
        is_staffs = (roles and "Learner" not in roles) or resource.get("intendeduse") == "lessonplan"
        listing = within(
            self._items.get(identifier, Listing(next((text(root, "title") for root in roots), ""))),
            canvas.of_activity(roots),
            self._canvas.of_resource(identifier),
            _FOR_STAFF if is_staffs else Listing(),
        )
        if "qti" in kind and roots:
            yield from self._quiz(described, roots, listing)
            listing = within(listing, QUIZ)
        elif kind.startswith("imsdt") and roots:
            yield self._topic(own[0], roots, listing)
        elif roots and roots[0].tag == "assignment":
            yield self._assignment(own, roots[0], listing)
        elif own:
            yield own[0].listed(listing).of_kind(_USES.get(resource.get("intendeduse", ""), ""))
        yield from (replace(file, listing=replace(listing, title="")) for file in own)
        if kind != "webcontent":  # What a page depends on may well be open by itself.
            yield from (replace(file, listing=replace(listing, title="")) for file in needed)

    def _quiz(self, files: list[Member], roots: list[Element], listing: Listing) -> Iterator[Member]:
        titled = (each.get("title", "") for root in roots for each in root.iter() if "assessment" in each.tag)
        title = listing.title or next(
            filter(None, [*titled, *(text(root, "title") for root in roots)]), "Quiz"
        )
        description = "".join(text(root, "description") for root in roots)
        yield self._page(files[0], "Quizzes", description, within(replace(listing, title=title), QUIZ))
        yield from (file.as_questions(listing) for file in files)

    def _topic(self, file: Member, roots: list[Element], listing: Listing) -> Member:
        """Students can start topics too, and the export names no author."""
        is_staffs = listing.order is not None or any(
            text(root, "type") == "announcement" or root.find("assignment") is not None for root in roots
        )
        if is_staffs:
            return self._page(file, "Discussions", _body(roots[0]), listing)
        reason = "a discussion that a student may have started: put it in a module if it is course material"
        return Member(self._export.new_path("Discussions/Topic.html"), trouble=("skipped", reason))

    def _assignment(self, files: list[Member], root: Element, listing: Listing) -> Member:
        page = next((file.listed(listing) for file in files if file.path.endswith(_PAGES)), None)
        return (page or self._page(files[0], "Assignments", _body(root), listing)).of_kind("Assignment")

    def _page(self, origin: Member, folder: str, body: str, listing: Listing) -> Member:
        path = self._export.new_path(f"{folder}/{as_name(listing.title) or 'Untitled'}.html")
        return origin.page(path, listing.title, body).listed(listing)

    def _files(self, resource: Element | None) -> list[Member]:
        """Its main file first. Platforms differ on whether a link is percent-encoded, and on letter case."""
        if resource is None:
            return []
        links = [each.get("href", "") for each in (resource, *resource.iter("file"))]
        paths = (
            next((self._paths[each] for each in _spellings(resource, link) if each in self._paths), "")
            for link in links
        )
        return [self._export.files[path] for path in dict.fromkeys(paths) if path]


def _spellings(resource: Element, link: str) -> list[str]:
    path = join(resource.get(_BASE, ""), link.replace("\\", "/"))
    return [normpath(each).casefold() for each in (path, unquote(path), unquote(path.partition("?")[0]))]


def _body(root: Element) -> str:
    body = text(root, "text")
    return escape(body) if root.find("text[@texttype='text/plain']") is not None else body
