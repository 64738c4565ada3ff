"""Notes that the tutor has passed to staff, changes to sessions, and mail that could not be delivered."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import lines, paged, row
from tutor_app.web.notices import show_notices
from tutor_app.web.staff.traces import trace_button
from tutor_app.web.visit import Visit, acting_at_once, announce, warn

KINDS = {
    "distress": ":red-badge[Urgent: may be in distress]",
    "regrade": ":blue-badge[Regrade]",
    "extension": ":blue-badge[Extension]",
    "disagreement": ":orange-badge[Disputes an answer]",
    "question": ":gray-badge[Question]",
    "person": ":gray-badge[Asks for a person]",
}
OUTCOMES = {
    "sent": "It was delivered.",
    "saved": "It was saved on the tutor's own machine.",
    "superseded": "It was out of date, so it was dropped.",
}


def count_waiting(visit: Visit) -> int:
    notes = visit.api.get("escalations") if visit.outline else []
    return len(notes) + len(visit.api.get("notices")) + len(_stuck(visit))


def show(visit: Visit) -> None:
    st.title("Inbox")
    notes = visit.api.get("escalations", answered=True) if visit.outline else []
    notices, stuck = visit.api.get("notices", seen=True), _stuck(visit)
    waiting, answered, seen = st.tabs(["Waiting", "Answered", "Past changes"])
    with waiting:
        open_notes = [note for note in notes if note["answer"] is None]
        unseen = [notice for notice in notices if not notice["seen"]]
        if not (open_notes or unseen or stuck):
            st.markdown("Nothing is waiting for you.")
        _notes(visit, open_notes, "waiting")
        if unseen:
            st.header("Sessions")
            show_notices(visit, unseen, "unseen")
        _undelivered(visit, stuck)
    with answered:
        if len(open_notes) == len(notes):
            st.markdown("No note has been answered yet.")
        _notes(visit, [note for note in reversed(notes) if note["answer"] is not None], "answered")
    with seen:
        st.caption("Bookings, moves and cancellations that you have seen.")
        show_notices(visit, [notice for notice in notices if notice["seen"]], "seen")


def _notes(visit: Visit, notes: list[Json], key: str) -> None:
    if not notes:
        return
    names = {f"student:{student['id']}": student["name"] for student in visit.api.get("students")}
    pinned = {pin["id"]: pin["question"] for pin in visit.api.get("pins")}
    listing = st.container()
    for note in paged(notes, f"notes-{key}", each=10):
        with listing.container(border=True):
            _note(visit, note, names.get(note["owner"]) or note["owner"], pinned.get(note["pin_id"], ""))


def _note(visit: Visit, filed: Json, student: str, pinned_as: str) -> None:
    note, key = filed["note"], filed["id"]
    st.markdown(f"**{escape(student)}** {KINDS[note['kind']]} :small[:gray[{visit.when(filed['at'])}]]")
    st.markdown("> " + lines(note["happened"]).replace("\n", "\n> "))
    st.caption("  \n".join(map(escape, filter(None, [note["summary"], *note["checked"], note["needed"]]))))
    trace_button(visit, note["trace_id"], key=str(key))
    # What is typed outlives the student's addition. Another's answer or pin takes its place.
    fields = {
        "answer": f"answer-{key}-{hash(filed['answer'])}",
        "pin_as": f"question-{key}-{hash(pinned_as)}",
    }
    with st.form(f"note-{key}", border=False):
        st.text_area("Your answer", filed["answer"] or "", key=fields["answer"])
        if pinned_as or note["kind"] in ("question", "disagreement"):
            label = "To give everyone this answer, write the question as a student would ask it"
            st.text_input(label, pinned_as, key=fields["pin_as"], placeholder="Optional")
        st.form_submit_button(
            "Replace the answer" if filed["answer"] else "Send",
            type="primary",
            on_click=_answer,
            args=[visit, filed, student, fields],
        )


def _answer(visit: Visit, filed: Json, student: str, fields: dict[str, str]) -> None:
    typed = {name: st.session_state[key].strip() for name, key in fields.items() if key in st.session_state}
    with acting_at_once():
        visit.api.send("PUT", f"escalations/{filed['id']}/answer", typed | {"version": filed["version"]})
        announce(f"{student} will see it with their next message.")


def _stuck(visit: Visit) -> list[Json]:
    return [entry for entry in visit.api.get("outbox") if entry["error"]]


def _undelivered(visit: Visit, stuck: list[Json]) -> None:
    if stuck:
        st.header("Not delivered")
    for entry in stuck:
        buttons = row(escape(entry["summary"]), f"{entry['state'].capitalize()}: {escape(entry['error'])}")
        buttons.button(
            "Try again", key=f"retry-{entry['id']}", size="small", on_click=_retry, args=[visit, entry]
        )


def _retry(visit: Visit, entry: Json) -> None:
    with acting_at_once():
        for tried in visit.api.send("POST", f"outbox/{entry['id']}/retry"):
            if tried["error"]:
                warn(f"It is still not delivered: {tried['error']}")
            else:
                announce(OUTCOMES[tried["state"]])
