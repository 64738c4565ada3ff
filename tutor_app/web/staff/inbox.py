"""Notes that the tutor has passed to staff, and mail that could not be delivered."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import lines, paged, row
from tutor_app.web.staff.traces import trace_button
from tutor_app.web.visit import Visit, acting, announce

KINDS = {
    "distress": ":red-badge[Urgent: may be in distress]",
    "regrade": ":blue-badge[Regrade]",
    "extension": ":blue-badge[Extension]",
    "disagreement": ":orange-badge[Disputes an answer]",
    "question": ":gray-badge[Question]",
    "person": ":gray-badge[Asks for a person]",
}


def show(visit: Visit) -> None:
    st.title("Inbox")
    notes = visit.api.get("escalations", answered=True)
    names = {f"student:{student['id']}": student["name"] for student in visit.api.get("students")}
    waiting, answered = st.tabs(["Waiting", "Answered"])
    for tab, has_answer in ((waiting, False), (answered, True)):
        with tab:
            own = [note for note in notes if (note["answer"] is not None) == has_answer]
            if not own:
                st.markdown("No note has been answered yet." if has_answer else "Nothing is waiting for you.")
            listing = st.container()
            for note in paged(own[::-1] if has_answer else own, f"notes-{has_answer}", each=10):
                with listing.container(border=True):
                    _note(visit, note, names.get(note["owner"]) or note["owner"])
    _undelivered(visit)


def _note(visit: Visit, filed: Json, student: str) -> None:
    note, key = filed["note"], filed["id"]
    st.markdown(f"**{escape(student)}** {KINDS[note['kind']]} :small[:gray[{visit.when(filed['at'])}]]")
    st.markdown("> " + lines(note["happened"]).replace("\n", "\n> "))
    st.caption("  \n".join(map(escape, filter(None, [note["summary"], *note["checked"], note["needed"]]))))
    trace_button(visit, note["trace_id"], key=str(key))
    with st.form(f"note-{key}", border=False):
        answer = st.text_area("Your answer", filed["answer"] or "", key=f"answer-{key}")
        question = ""
        if note["kind"] in ("question", "disagreement"):
            label = "To give everyone this answer, write the question as a student would ask it"
            question = st.text_input(label, key=f"question-{key}", placeholder="Optional").strip()
        if st.form_submit_button("Replace the answer" if filed["answer"] else "Send", type="primary"):
            with acting():
                if question:
                    visit.api.send("POST", "pins", {"question": question, "answer": answer})
                visit.api.send("PUT", f"escalations/{key}/answer", {"answer": answer})
                announce(f"{student} will see it with their next message.")


def _undelivered(visit: Visit) -> None:
    stuck = [entry for entry in visit.api.get("outbox") if entry["error"]]
    if stuck:
        st.header("Not delivered")
    for entry in stuck:
        buttons = row(escape(entry["summary"]), f"{entry['state'].capitalize()}: {escape(entry['error'])}")
        if buttons.button("Try again", key=f"retry-{entry['id']}", size="small"):
            with acting():
                visit.api.send("POST", f"outbox/{entry['id']}/retry")
