"""Who may see what, as Canvas adds it to a Common Cartridge. It uses the same fields for every kind of thing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from posixpath import join
from xml.etree.ElementTree import Element

from dateutil.parser import parse

from rag_lib.exports.members import Export, Member, most_open, text, within
from rag_lib.storing.manifest import Listing

SETTINGS = "course_settings"
SYLLABUS = f"{SETTINGS}/syllabus.html"
_PAGE_HEAD_BYTES, _LARGEST_PAGE = 2**16, 200 * 2**20

Fields = dict[str, str]


class Settings:
    """What the course's settings say of files, folders and the items of modules."""

    def __init__(self, export: Export, manifest: Element) -> None:
        meta = export.xml(f"{SETTINGS}/files_meta.xml")
        self._files = {each.get("identifier"): _file_access(each) for each in meta.iterfind("files/file")}
        self._folders = {
            join("web_resources", each.get("path", "").strip("/"), ""): _file_access(each)
            for each in meta.iterfind("folders/folder")
        }
        self._places: dict[str, list[Listing]] = defaultdict(list)
        contents = {item.get("identifier"): item for item in manifest.iter("item")}
        for module in export.xml(f"{SETTINGS}/module_meta.xml").iter("module"):
            around = _module_access(module)
            listed = contents.get(module.get("identifier"), module).iter("item")
            items: dict[str, Fields] = {item.get("identifierref", ""): {} for item in listed}
            items |= {text(item, "identifierref"): fields(item) for item in module.iterfind("items/item")}
            for reference, stated in items.items():
                self._places[reference].append(within(access(stated), around))

    def of_resource(self, identifier: str) -> Listing:
        place = most_open(self._places.get(identifier, [Listing()]))
        return within(self._files.get(identifier, Listing()), place)

    def of_path(self, path: str) -> Listing:
        return within(Listing(), *(each for folder, each in self._folders.items() if path.startswith(folder)))


def with_own_state(member: Member) -> Member:
    """A page carries its state in its head, and so keeps it when it is taken out of its export."""
    if not member.path.endswith(".html") or member.size > _LARGEST_PAGE:
        return member
    try:
        head = member.read()[:_PAGE_HEAD_BYTES]
    except OSError:
        return member  # That is reported when it is taken.
    return (
        replace(member, listing=within(member.listing, _of_page(head)))
        if b"workflow_state" in head
        else member
    )


def _of_page(head: bytes) -> Listing:
    from bs4 import BeautifulSoup, SoupStrainer

    tags = BeautifulSoup(head, "html.parser", parse_only=SoupStrainer("meta")).find_all("meta")
    stated = {str(tag.get("name")): str(tag.get("content", "")) for tag in tags}
    if stated.get("publish_at") and stated.get("workflow_state") == "unpublished":
        stated["workflow_state"] = "active"  # Canvas publishes it on that date.
    return access(stated, closes=True)


def of_activity(roots: Iterable[Element]) -> Listing:
    """An assignment, a discussion or a quiz. Each can still be read after it has closed."""
    settings = (each for root in roots for each in (root, *root.iter("assignment")))
    return within(Listing(), *(access(fields(each)) for each in settings))


def fields(element: Element) -> Fields:
    return {child.tag: (child.text or "").strip() for child in element}


def access(stated: Fields, *, closes: bool = False) -> Listing:
    hidden = ""
    if stated.get("workflow_state", "") not in ("", "active", "published", "post_delayed", "locked"):
        hidden = "it is unpublished in Canvas"
    elif stated.get("only_visible_to_overrides") == "true":
        hidden = "Canvas shows it only to some students"
    try:
        starts = [_moment(stated.get(name)) for name in ("unlock_at", "delayed_post_at", "publish_at")]
        end = _moment(stated.get("lock_at")) if closes else None
    except (ValueError, OverflowError):
        return Listing(hidden="its dates in Canvas cannot be read")
    return Listing(hidden=hidden, opens=max(filter(None, starts), default=None), closes=end)


def _file_access(element: Element) -> Listing:
    stated = fields(element)
    reasons = {"locked": "it is locked in Canvas", "hidden": "it is hidden in Canvas"}
    hidden = next((reason for name, reason in reasons.items() if stated.get(name) == "true"), "")
    return within(Listing(hidden=hidden), access(stated, closes=True))


def _module_access(module: Element) -> Listing:
    own = access(fields(module))
    if fields(module).get("workflow_state") == "unpublished":
        return within(Listing(hidden="its module is unpublished in Canvas"), own)
    if module.find("prerequisites/prerequisite") is not None:
        return within(own, Listing(hidden="Canvas opens its module only after other work"))
    return own


def _moment(stated: str | None) -> datetime | None:
    """Canvas writes UTC, mostly without saying so."""
    if not stated:
        return None
    moment = parse(stated)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
