"""The button with which a student tells the instructor that a question is at fault."""

import streamlit as st

from agents_lib.practice.problems.review import REASON_CHARACTERS
from tutor_app.web.client import Api, Json
from tutor_app.web.visit import acting, announce, with_shown

NOT_THE_COURSES = ("generated:", "pasted:")


def offer_flag(api: Api, reply: Json) -> None:
    """For each question that the reply marks or shows. It takes no turn, so a half-typed answer stays."""
    named: dict[str, str] = {}
    for detail in (finding["detail"] for finding in reply["findings"]):
        named |= {each["problem"]: "The one that was just marked" for each in detail.get("marked", [])}
        named |= {each["problem"]["id"]: f"Question {each['number']}" for each in detail.get("cards", [])}
        named |= {each["id"]: "This card" for each in filter(None, [detail.get("flashcard")])}
    if named := {id: name for id, name in named.items() if not id.startswith(NOT_THE_COURSES)}:
        st.button(
            "Flag",
            key=f"flag-{reply['trace_id']}",
            icon=":material/flag:",
            type="tertiary",
            size="small",
            on_click=with_shown(_flag, api, named),
        )


@st.dialog("Flag a question")
def _flag(api: Api, named: dict[str, str]) -> None:
    with st.form("flag", border=False):
        problem = (
            st.radio("Which?", named, format_func=named.__getitem__) if len(named) > 1 else next(iter(named))
        )
        reason = st.text_area(
            "What is wrong with it?",
            max_chars=REASON_CHARACTERS,
            placeholder="A wrong key, two right options, a missing figure…",
        )
        st.caption("Your instructor sees this, and not your name.")
        if st.form_submit_button("Flag it", type="primary"):
            with acting(keep_typed=True):
                api.send("POST", "flags", {"problem": problem, "reason": reason})
                announce("Flagged for your instructor.")
