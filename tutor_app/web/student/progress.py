from datetime import date

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import bars, row
from tutor_app.web.student.chat import ask_elsewhere
from tutor_app.web.visit import Visit

ADVISED = 3


def show(visit: Visit) -> None:
    st.title("Progress")
    standing = visit.api.get("progress")
    topics = standing["topics"]
    if standing["exam_date"]:
        exam = date.fromisoformat(standing["exam_date"])
        st.caption(f"Your exam is on {exam:%A} {exam.day} {exam:%B}.")
    if topics:
        _totals(topics)
        st.header("Mastery by topic")
        mastery_chart(topics)
    else:
        st.markdown("Answer a few problems, and this page will show what is secure and what to revise.")
    tried = {topic["topic"] for topic in topics}
    advice = [(topic["topic"], "Due for revision") for topic in topics if topic["needs_revision"]]
    advice += [
        (topic, "Not tried yet") for topic in (visit.outline or {}).get("topics", []) if topic not in tried
    ]
    if advice:
        st.header("Practise next")
    for topic, why in advice[:ADVISED]:
        if row(f"**{escape(topic)}**", why).button("Practise", key=f"practise-{topic}"):
            ask_elsewhere(f"Quiz me on {topic}")


def mastery_chart(topics: list[Json]) -> None:
    bars(
        [
            (
                each["topic"],
                each["mastery"],
                f"{each['mastery']:.0%} · {each['right']} of {each['attempts']} right",
                each["needs_revision"],
            )
            for each in topics
        ]
    )
    st.caption("Orange topics need revision. Recent answers count most, and each hint takes a little off.")


def _totals(topics: list[Json]) -> None:
    with st.container(horizontal=True, wrap=False):
        st.metric("Answered", sum(topic["attempts"] for topic in topics), border=True)
        st.metric("Right", sum(topic["right"] for topic in topics), border=True)
        st.metric("To revise", sum(topic["needs_revision"] for topic in topics), border=True)
