"""Importing a roster or a gradebook, after a preview of what students will see."""

from hashlib import sha256
from typing import Any

import streamlit as st

from campus_lib.importing.sheets import MAX_BYTES
from core_lib.markup import escape
from tutor_app.web.client import Api, ApiError, Json
from tutor_app.web.display import count, table
from tutor_app.web.visit import acting, announce, show_failure

PROBLEMS_SHOWN = 10
KINDS = {"students": "a roster", "grades": "grades", "timetable": "a timetable", "enrolments": "enrolments"}
DATE_ORDERS = {True: "Day first: 25/03/2027", False: "Month first: 03/25/2027"}
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "mac-roman": "Western, on an older Mac",
}
OPTIONS: list[tuple[str, str, dict[Any, str]]] = [
    ("kind", "The files hold", KINDS),
    ("day_first", "Order of dates", DATE_ORDERS),
    ("encoding", "Text encoding", ENCODINGS),
]
NOUNS = {"students": "student", "enrolments": "enrolment", "grades": "grade", "lessons": "lesson"}


@st.dialog("Import a roster or grades", width="medium")
def import_records(api: Api) -> None:
    st.caption(
        "CSV or Excel, as Canvas, Moodle, Blackboard, Brightspace or Gradescope exports it, or your own with "
        "Student ID, Name and Email. Nothing changes until you press Import."
    )
    chosen = st.file_uploader(
        "Files", accept_multiple_files=True, max_upload_size=MAX_BYTES >> 20, label_visibility="collapsed"
    )
    newest = {file.name: file.getvalue() for file in chosen}  # A file that was mended is chosen twice.
    if not (files := list(newest.items())):
        return
    form = _options()
    try:
        report = api.upload("records/import", files, check=True, **form)
        st.markdown(
            "  \n".join(
                f"**{escape(name)}** is read as {KINDS[kind]}." for name, kind in report["sheets"].items()
            )
        )
        if overruled := _choose_columns(report, list(newest)):
            report = api.upload("records/import", files, check=True, **form, **overruled)
    except ApiError as error:
        show_failure(error)
        return
    _preview(report)
    if st.button("Import", type="primary", disabled=bool(report["problems"])):
        with acting():
            announce(f"Imported: {_changes(api.upload('records/import', files, **form, **overruled))}.")


def _options() -> dict[str, Any]:
    with st.expander("Options"):
        given = {
            name: st.selectbox(label, [*choices], None, choices.__getitem__, placeholder="Work it out")
            for name, label, choices in OPTIONS
        }
        given["extra_credit"] = st.checkbox("Accept marks far above their maximum, as extra credit")
    return {name: value for name, value in given.items() if value is not None}


def _choose_columns(report: Json, file_names: list[str]) -> dict[str, list[str]]:
    """The choices that differ from the tutor's own. They start afresh with each set of files."""
    columns = {each["name"]: each for sheet in report["columns"].values() for each in sheet}
    overruled: dict[str, list[str]] = {}
    if columns:
        st.subheader("Students will see the ticked columns", anchor=False)
    with st.container(gap="xxsmall"):
        for name, column in columns.items():
            maximum = f", out of {escape(column['out_of'])}" if column["out_of"] else ""
            doubt = f" · :orange[In doubt: {column['doubt']}]" if column["doubt"] else ""
            label = f"{escape(name)}{maximum} ({escape('; '.join(column['examples']))}){doubt}"
            key = sha256(repr((file_names, name)).encode()).hexdigest()
            if (ticked := st.checkbox(label, column["published"], key=key)) != column["published"]:
                overruled.setdefault("publish" if ticked else "withhold", []).append(name)
    return overruled


def _preview(report: Json) -> None:
    if report["students"]:
        st.subheader("The first students, as they were read", anchor=False)
        table([{"ID": s["id"], "Name": s["name"], "Email": s["email"]} for s in report["students"][:5]])
    if report["notes"]:
        st.caption("  \n".join(map(escape, report["notes"][: PROBLEMS_SHOWN * 3])))
    if problems := report["problems"]:
        listed = "\n".join(f"- {escape(problem)}" for problem in problems[:PROBLEMS_SHOWN])
        st.error(
            f"Mend these, and choose the file again.\n{listed}"
            + "\n- …and more" * (len(problems) > PROBLEMS_SHOWN)
        )
    else:
        st.info(f"If you import: {_changes(report)}.")


def _changes(report: Json) -> str:
    changes = [
        f"{count(number, noun)} {change}"
        for kind, noun in NOUNS.items()
        for change, number in report["counts"].get(kind, {}).items()
        if change != "unchanged"
    ]
    return ", ".join(changes) or "nothing changes"
