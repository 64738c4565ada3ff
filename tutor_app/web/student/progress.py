from datetime import date

import streamlit as st

from agents_lib.understanding.intents import Control, Flashcards, Intent, ReviewExam, ShowPlan
from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import bars, paged, row
from tutor_app.web.student.chat import ask_elsewhere
from tutor_app.web.student.controls import control_for
from tutor_app.web.student.replies import offer_anki
from tutor_app.web.visit import Visit, with_shown

KEPT_SHOWN = 5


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
    advice, cards = st.container(), st.container()
    plans, exams = visit.api.get("plans"), visit.api.get("exams")
    _kept(visit, "Study plans", "Open the plan", [(each, ShowPlan(plan_id=each["id"])) for each in plans])
    _kept(visit, "Mock exams", "Go over the exam", [(each, ReviewExam(exam_id=each["id"])) for each in exams])
    with advice:  # Last, since a large course's problems take a while to gather the first time.
        _practise_next(visit.api.get("progress/next"))
    with cards:
        _flashcards(visit, visit.api.get("cards"))


def _flashcards(visit: Visit, counts: Json) -> None:
    if not counts["total"]:
        return
    st.header("Flashcards")
    st.markdown(f"**{counts['due']}** due, and **{counts['new']}** of {counts['total']} not yet seen.")
    wishes = [("Review", Flashcards(wants="due"), counts["due"]), ("New cards", Flashcards(), counts["new"])]
    with st.container(horizontal=True, gap="xsmall"):
        for label, wish, waiting in wishes:
            if waiting:
                st.button(label, on_click=with_shown(ask_elsewhere, control_for(label, wish)))
        offer_anki(visit.api)


def _practise_next(advice: list[Json]) -> None:
    if advice:
        st.header("Practise next")
    for each in advice:
        buttons = row(f"**{escape(each['topic'])}**", "Due for revision" if each["due"] else "Not tried yet")
        press = with_shown(ask_elsewhere, Control(**each["control"]))
        buttons.button("Practise", key=f"practise-{each['topic']}", on_click=press)


def _kept(visit: Visit, heading: str, label: str, entries: list[tuple[Json, Intent]]) -> None:
    if not entries:
        return
    st.header(heading)
    listing = st.container(gap="xsmall")
    for kept, intent in paged(entries, heading, KEPT_SHOWN):
        title = f"**{escape(kept['title'])}** :gray[{visit.when(kept['at'])}]"
        with listing.expander(title, expanded=kept is entries[0][0]):
            st.markdown(kept["markdown"])
            press = with_shown(ask_elsewhere, control_for(f"{label}: {kept['title']}", intent))
            st.button(label, key=f"kept-{kept['id']}", on_click=press)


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
