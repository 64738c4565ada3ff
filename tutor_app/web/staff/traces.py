"""The steps that the tutor took in one turn."""

from urllib.parse import quote

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import count, paged, row, table
from tutor_app.web.visit import Visit, with_shown


def show(visit: Visit) -> None:
    st.title("Traces")
    st.caption("How the latest replies were made. This list shows neither who asked nor their words.")
    find = "Open a trace by its id"
    if trace_id := st.text_input(
        find, placeholder=find, icon=":material/search:", label_visibility="collapsed"
    ).strip():
        _show_trace(visit, trace_id)
        return
    turns = visit.api.get("turns")
    if not turns:
        st.markdown("Nobody has asked anything yet.")
    listing = st.container(gap="xsmall")
    for turn in paged(turns, "turns"):
        about = f":blue-badge[{turn['route'].replace('_', ' ')}] {escape(turn['topic'])}"
        with listing, row(about, visit.when(turn["at"])):
            trace_button(visit, turn["trace_id"])


def trace_button(visit: Visit, trace_id: str, key: str = "") -> None:
    press = with_shown(st.dialog("Trace", width="medium")(_show_trace), visit, trace_id)
    st.button(
        "Trace", key=f"trace-{trace_id}-{key}", icon=":material/timeline:", size="small", on_click=press
    )


def _show_trace(visit: Visit, trace_id: str) -> None:
    spans = visit.api.get(f"traces/{quote(trace_id, safe='')}")["spans"]
    seconds = max((span["start"] + span["seconds"] for span in spans), default=0)
    calls = count(sum(span["kind"] == "model" for span in spans), "model call")
    st.caption(f"{seconds:.2f} s · {calls} · {escape(trace_id)}")
    table([{"Step": s["name"], "ms": round(s["seconds"] * 1000), "Detail": _detail(s)} for s in spans])


def _detail(span: Json) -> str:
    tokens = f"{span['prompt_tokens']} + {span['completion_tokens']} tokens" * (span["kind"] == "model")
    return " · ".join(filter(None, [span["detail"], tokens, span["error"] and f"Failed: {span['error']}"]))
