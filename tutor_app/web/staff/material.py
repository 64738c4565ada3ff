"""What was made of each file, and the means to correct, release or lock it."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import get_args

import streamlit as st

from core_lib.markup import escape
from rag_lib.documents import Category
from rag_lib.locks import PLAIN_REASONS
from rag_lib.storing.manifest import LEFT_OUT
from tutor_app.web.client import ApiError, Json
from tutor_app.web.display import count, paged, row
from tutor_app.web.staff.importing import course_form, replace_file, show_founding, show_importing
from tutor_app.web.visit import Visit, acting, announce

NAMED_IN_DIALOG = 12
VIEWS: dict[str, Callable[[Json], bool]] = {
    "Indexed": lambda file: file["is_in_use"],
    "Locked": lambda file: file["is_in_use"] and file["locked"],
    "To check": lambda file: (
        file["doubt"] or file["status"] == "failed" or (file["status"] == "indexed" and file["reason"])
    ),
    "Left out": lambda file: file["status"] in ("skipped", "duplicate") and not file["is_in_use"],
}


def show(visit: Visit) -> None:
    if not visit.outline:
        st.title("Create your course")
        if not show_founding(visit.api):
            course_form(visit.api)
        return
    st.title("Material")
    files = visit.api.get("files")
    with st.container():
        show_importing(visit)
        _ask_to_check(files)
    sizes = {name: sum(map(bool, map(holds, files))) for name, holds in VIEWS.items()}
    view = st.pills(
        "Show",
        list(VIEWS),
        default="Indexed",
        required=True,
        format_func=lambda name: f"{name} ({sizes[name]})",
        key="view",
        label_visibility="collapsed",
    )
    words = st.text_input(
        "Find a file", placeholder="Find a file", icon=":material/search:", label_visibility="collapsed"
    )
    shown = [file for file in files if VIEWS[view](file) and _fits(file, words)]
    if not shown:
        st.markdown("No file fits." if words else "There are none.")
    shown.sort(key=_place)
    if view == "Locked" and len(shown) > 1 and st.button(f"Release these {len(shown)}"):
        _release(visit, shown)
    listing = st.container(gap="xsmall")
    for file in paged(shown, f"files-{view}"):
        with listing:
            _file(visit, file)


def _ask_to_check(files: list[Json]) -> None:
    doubted = sum(bool(file["doubt"]) for file in files)
    unread = sum(file["status"] == "failed" for file in files)
    said = [
        f"{count(doubted, 'file')} may hold answers, and students cannot see {'them' if doubted > 1 else 'it'} "
        "until you decide." * bool(doubted),
        f"{count(unread, 'file')} could not be read." * bool(unread),
    ]
    if doubted or unread:
        st.warning(f"{' '.join(said).strip()} See **To check**.")


def _place(file: Json) -> tuple[object, ...]:
    """In the platform's order where there is one, and else by kind."""
    kind = get_args(Category).index(file["category"])
    return file["order"] is None, file["order"] or 0, kind, file["numbers"], file["is_solution"]


def _fits(file: Json, words: str) -> bool:
    return all(word in f"{file['path']} {file['title']}".casefold() for word in words.casefold().split())


def _file(visit: Visit, file: Json) -> None:
    path, in_use = file["path"], file["is_in_use"]
    why = (
        in_use
        and file["why_locked"] not in ("", *PLAIN_REASONS.values())
        and f"withheld: {file['why_locked']}"
    )
    notes = [f"{note[0].upper()}{note[1:]}" for note in (why, file["reason"]) if note]
    heading = f"**{escape(file['title'] or path.rpartition('/')[2])}** {_badges(visit, file)}"
    with row(heading, "  \n".join(map(escape, [path, *notes]))):
        if in_use and file["locked"] and st.button("Release", key=f"release-{path}", size="small"):
            _release(visit, [file])
        lockable = in_use and (file["opens"] or file["doubt"] or not file["locked"])
        label = "Keep it locked" if file["doubt"] else "Lock"
        lock = lockable and st.button(label, key=f"lock-{path}", size="small")
        if st.button("Replace", key=f"replace-{path}", size="small"):
            replace_file(visit.api, path)
        if st.button("Correct", key=f"correct-{path}", size="small"):
            _correct(visit, file)
    if lock:
        with acting():
            locked = visit.api.send("POST", "files/lock", {"patterns": [file["document_id"]]})
            announce(f"Locked {_named(locked)}.")


def _badges(visit: Visit, file: Json) -> str:
    if not file["is_in_use"]:
        return {"failed": ":red-badge[Not read]", "duplicate": ":gray-badge[Copy]"}.get(file["status"], "")
    kind = f"{file['category'].capitalize()} {', '.join(map(str, file['numbers']))}".strip()
    badges = [f":blue-badge[{kind}]", ":violet-badge[Solution]" * file["is_solution"]]
    badges = badges if file["status"] == "indexed" else [":blue-badge[Problem bank]"]
    lock = f"Opens {_dated(visit.local(file['opens']))}" if file["opens"] else "Locked"
    locked = f":orange-badge[:material/lock: {lock}]" * file["locked"]
    return " ".join([*badges, locked, ":red-badge[To check]" * bool(file["doubt"])])


def _dated(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M}"


def _named(files: list[Json]) -> str:
    documents = [file["path"] for file in files if file["is_in_use"]]
    copies = len(files) - len(documents)
    named = documents[0] if len(documents) == 1 else count(len(documents), "document")
    return named + f", with {copies} {'copy' if copies == 1 else 'copies'}" * bool(copies)


@st.dialog("Release to students")
def _release(visit: Visit, files: list[Json]) -> None:
    names = [
        f"- {escape(file['path'])}" + f" ({escape(file['doubt'])})" * bool(file["doubt"])
        for file in files[:NAMED_IN_DIALOG]
    ]
    st.markdown("\n".join(names + [f"- and {len(files) - len(names)} more"] * (len(files) > len(names))))
    starts, label, now = None, "Release", datetime.now(visit.zone)
    if st.radio("When", ["Now", "From a date"], horizontal=True) != "Now":
        tomorrow = datetime.combine(now.date() + timedelta(days=1), time(9))
        chosen = st.datetime_input(f"From ({escape(visit.me['time_zone'])})", tomorrow, required=True)
        starts = chosen.replace(tzinfo=visit.zone)
    if starts and starts <= now:
        st.warning(f"{_dated(starts)} has passed. Correct the date, or open it to students now.")
        starts, label = None, "Open it now"
    if st.button(label, type="primary"):
        body = {
            "patterns": [file["document_id"] for file in files],
            "seen": [file["version"] for file in files],
            "starts": starts and starts.isoformat(),
        }
        with acting():
            released = visit.api.send("POST", "files/release", body)
            announce(f"Released {_named(released)}{f', from {_dated(starts)}' if starts else ''}.")


@st.dialog("Correct a file")
def _correct(visit: Visit, file: Json) -> None:
    path, categories = file["path"], get_args(Category)
    st.caption(escape(path))
    if file["status"] == "indexed":
        with st.expander("How it was read", type="compact"):
            opening = visit.api.get("excerpt", path=path)["paragraphs"]
            st.caption("  \n".join(escape(paragraph["text"]) for paragraph in opening))
            if path.lower().endswith(".pdf"):
                st.link_button("Open the PDF", visit.api.address("pdf", path=path), size="small")
    with st.form("correction", border=False):
        stated = {
            "title": st.text_input("Title", file["title"]).strip() or file["title"],
            "category": st.selectbox("Kind", categories, categories.index(file["category"]), str.capitalize),
            "is_solution": st.checkbox("It holds solutions", file["is_solution"]),
        }
        numbers = st.text_input("Lecture, assignment or exam numbers", ", ".join(map(str, file["numbers"])))
        was_left_out = file["reason"] == LEFT_OUT
        left_out = st.checkbox("Leave it out, even after a re-scan", was_left_out)
        save = st.form_submit_button("Save", type="primary")
    with st.expander("Delete it from the tutor", type="compact"):
        goes = "Its copies go too." if file["status"] == "indexed" else "Only this file goes."
        st.caption(f"{goes} One from the course folder returns at the next re-scan; an upload does not.")
        delete = st.button("Delete", icon=":material/delete:")
    if save:
        with acting():
            stated["numbers"] = _numbers(numbers)
            changes = {name: value for name, value in stated.items() if value != file[name]}
            changes |= {"skip": left_out} if left_out != was_left_out else {}
            visit.api.send("PATCH", "files", changes, path=path)
            after = (each for each in visit.api.get("files") if each["path"] == path and each["locked"])
            lock = " It stays locked until you release it." if file["locked"] else " It is now locked."
            announce(f"{path} is corrected.{lock if next(after, None) else ''}")
    if delete:
        with acting():
            announce(f"Deleted {', '.join(visit.api.send('DELETE', 'files', path=path))}.")


def _numbers(text: str) -> list[int]:
    """Those in "2, 4-6"."""
    spans = r"(\d{1,4})(?:\s*[-–]\s*(\d{1,4}))?"
    found = [range(int(first), int(last or first) + 1) for first, last in re.findall(spans, text)]
    if re.sub(rf"{spans}|[\s,;]", "", text) or not all(found):
        raise ApiError(400, f"“{text}” is not a list of numbers. Write one such as 2, 4-6.")
    return [number for span in found for number in span]
