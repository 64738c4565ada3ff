"""What was made of each file, and the means to correct, release or lock it."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import get_args

import streamlit as st

from core_lib.markup import escape
from rag_lib.documents import Category
from tutor_app.web.client import ApiError, Json
from tutor_app.web.display import count, paged, row
from tutor_app.web.staff.importing import show_importing
from tutor_app.web.visit import Visit, acting, announce

NAMED_IN_DIALOG = 12
VIEWS: dict[str, Callable[[Json], bool]] = {
    "Indexed": lambda file: file["status"] == "indexed",
    "Locked": lambda file: file["status"] == "indexed" and file["locked"],
    "To check": lambda file: file["status"] == "failed" or (file["status"] == "indexed" and file["reason"]),
    "Left out": lambda file: file["status"] in ("skipped", "duplicate"),
}


def show(visit: Visit) -> None:
    st.title("Material")
    with st.container():
        show_importing(visit)
    files = visit.api.get("files")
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
    shown.sort(
        key=lambda file: (get_args(Category).index(file["category"]), file["numbers"], file["is_solution"])
    )
    if view == "Locked" and len(shown) > 1 and st.button(f"Release these {len(shown)}"):
        _release(visit, shown)
    listing = st.container(gap="xsmall")
    for file in paged(shown, f"files-{view}"):
        with listing:
            _file(visit, file)


def _fits(file: Json, words: str) -> bool:
    return all(word in f"{file['path']} {file['title']}".casefold() for word in words.casefold().split())


def _file(visit: Visit, file: Json) -> None:
    path, indexed = file["path"], file["status"] == "indexed"
    detail = "  \n".join(
        map(escape, filter(None, [path, file["reason"].capitalize()[:1] + file["reason"][1:]]))
    )
    with row(f"**{escape(file['title'] or path.rpartition('/')[2])}** {_badges(visit, file)}", detail):
        if indexed and file["locked"] and st.button("Release", key=f"release-{path}", size="small"):
            _release(visit, [file])
        lockable = indexed and (file["opens"] or not file["locked"])
        lock = lockable and st.button("Lock", key=f"lock-{path}", size="small")
        if st.button("Correct", key=f"correct-{path}", size="small"):
            _correct(visit, file)
    if lock:
        with acting():
            visit.api.send("POST", "files/lock", {"patterns": [path]})
            announce(f"{path} is locked.")


def _badges(visit: Visit, file: Json) -> str:
    if file["status"] != "indexed":
        return {"failed": ":red-badge[Not read]", "duplicate": ":gray-badge[Copy]"}.get(file["status"], "")
    kind = f"{file['category'].capitalize()} {', '.join(map(str, file['numbers']))}".strip()
    badges = [f":blue-badge[{kind}]", ":violet-badge[Solution]" * file["is_solution"]]
    lock = f"Opens {visit.when(file['opens'])}" if file["opens"] else "Locked"
    return " ".join([*badges, f":orange-badge[:material/lock: {lock}]" * file["locked"]])


@st.dialog("Release to students")
def _release(visit: Visit, files: list[Json]) -> None:
    names = [f"- {escape(file['path'])}" for file in files[:NAMED_IN_DIALOG]]
    st.markdown("\n".join(names + [f"- and {len(files) - len(names)} more"] * (len(files) > len(names))))
    starts = None
    if st.radio("When", ["Now", "From a date"], horizontal=True) != "Now":
        tomorrow = datetime.combine(datetime.now(visit.zone).date() + timedelta(days=1), time(9))
        chosen = st.datetime_input(f"From ({escape(visit.me['time_zone'])})", tomorrow, required=True)
        starts = chosen.replace(tzinfo=visit.zone).isoformat()
    if st.button("Release", type="primary"):
        with acting():
            visit.api.send(
                "POST", "files/release", {"patterns": [file["path"] for file in files], "starts": starts}
            )
            announce(
                f"Released {count(len(files), 'file')}{f' from {visit.when(starts)}' if starts else ''}."
            )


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
        was_left_out = file["status"] == "skipped"
        left_out = st.checkbox("Leave it out, even after a re-scan", was_left_out)
        save = st.form_submit_button("Save", type="primary")
    with st.expander("Delete it from the tutor", type="compact"):
        st.caption(
            "Its copies go too. One from the course folder returns at the next re-scan; an upload does not."
        )
        delete = st.button("Delete", icon=":material/delete:")
    if save:
        with acting():
            stated["numbers"] = _numbers(numbers)
            changes = {name: value for name, value in stated.items() if value != file[name]}
            changes |= {"skip": left_out} if left_out != was_left_out else {}
            visit.api.send("PATCH", "files", changes, path=path)
            announce(f"{path} is corrected.")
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
