"""The buttons and fields under the latest reply. Each only says what the student could have typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import streamlit as st

from tutor_app.web.client import Json
from tutor_app.web.visit import Visit

NEXT = "next message"
APPROVE = {"plan": "Keep this plan", "booking": "Confirm", "escalate": "Send to staff"}
DECLINE = {"plan": "Discard", "booking": "No, leave it"}
PRACTICE = ("exercise", "mark", "mock_exam")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


@dataclass(frozen=True)
class Said:
    """A message or, with `approval`, the answer to that one proposal."""

    text: str
    approval: str | None = None


def say(text: str, approval: str | None = None) -> None:
    st.session_state[NEXT] = Said(text, approval)


def offer(choices: Sequence[tuple[str, str]], key: str) -> None:
    """A row of buttons, each a Markdown label and the message that it sends."""
    with st.container(horizontal=True, gap="xsmall"):
        for number, (label, message) in enumerate(choices):
            st.button(label, key=f"offer-{key}-{number}", on_click=say, args=[message], wrap=True)


def show_controls(visit: Visit, replies: list[Json]) -> None:
    reply, key = replies[-1], replies[-1]["trace_id"]
    if reply["pending_approval"]:
        return _approval(reply["pending_approval"])
    last = reply["findings"][-1] if reply["findings"] else {"route": None, "detail": {}}
    if slots := last["detail"].get("offered"):
        return offer(
            [(visit.span(s), f"The {nth} one") for s, nth in zip(slots, ORDINALS, strict=False)], key
        )
    if last["route"] in PRACTICE:
        return _practice(last, _open_cards(replies), key)
    if last["route"] == "explain" and last["citations"]:
        return offer(_as_typed("Give me an example", "Tell me more", "Quiz me on this"), key)
    return None


def _approval(approval: Json) -> None:
    route, asked = approval["route"], approval["id"]
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            APPROVE.get(route, "Yes"), type="primary", key=f"yes-{asked}", on_click=say, args=["Yes", asked]
        )
        st.button(DECLINE.get(route, "No"), key=f"no-{asked}", on_click=say, args=["No", asked])


def _practice(finding: Json, cards: list[Json], key: str) -> None:
    if finding["detail"].get("asks_own_verdict"):
        offer([("Mine was right", "Right"), ("Partly", "Partly"), ("Wrong", "Wrong")], key)
    elif not finding["awaits"]:
        if finding["route"] != "mock_exam" and cards:
            offer(_as_typed("Another", "Harder", "Easier"), key)
    elif finding["route"] == "mock_exam":
        _answer_field(cards, key)
        offer([*_as_typed("Back", "Skip"), ("Hand in", "Finish")], key)
    else:
        _answer_field(cards, key)
        tried = finding["route"] == "mark" and not finding["detail"].get("cards")
        offer(_as_typed("Hint", *["Solution"] * tried, "Skip"), key)


def _open_cards(replies: list[Json]) -> list[Json]:
    """A hint or a wrong answer shows no problem, so the one in hand is the last that was shown."""
    findings = (finding for reply in reversed(replies) for finding in reversed(reply["findings"]))
    return next((cards for finding in findings if (cards := finding["detail"].get("cards"))), [])


def _answer_field(cards: list[Json], key: str) -> None:
    card = cards[0] if len(cards) == 1 else None
    if card and (options := card["problem"]["options"]):
        letters = ascii_uppercase[: len(options)]
        return offer([(f"Answer **{letter}**", letter) for letter in letters], f"option-{key}")
    field = f"answer-{key}"

    def submit() -> None:
        if answer := st.session_state[field].strip():
            say(answer)

    parts = [label for label in card["answers"] if label] if card else []
    example = f"Your answer, or several: ({parts[0]}) … ({parts[1]}) …" if len(parts) > 1 else "Your answer"
    with st.form(f"form-{key}", border=False), st.container(horizontal=True, wrap=False, gap="xsmall"):
        st.text_input(
            "Your answer", key=field, placeholder=example, label_visibility="collapsed", autocomplete="off"
        )
        st.form_submit_button("Answer", type="primary", on_click=submit)
    return None


def _as_typed(*messages: str) -> list[tuple[str, str]]:
    return [(message, message) for message in messages]
