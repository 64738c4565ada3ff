"""The buttons and fields under the latest reply. Each sends an intent, with the version of what it showed."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from agents_lib.understanding.intents import (
    Answer,
    Control,
    Explain,
    Given,
    Intent,
    Practise,
    Shown,
    Step,
    Subject,
)
from core_lib.markup import escape
from tutor_app.web.client import Json

NEXT, DRAFTS = "next message", "drafts"
LABEL_CHARACTERS = 200
PRACTICE = {"exercise", "mark", "mock_exam"}
HAND_IN = Step(to="finish")
APPROVE = {"plan": "Keep this plan", "booking": "Confirm", "escalate": "Send to staff"}
DECLINE = {"plan": "Discard", "booking": "No, leave it"}


@dataclass(frozen=True)
class Said:
    """Typed words, a control, or with `approval` a yes or no. `then` is pressed next, if the reply offers it."""

    text: str
    control: Control | None = None
    shown: Shown | None = None
    approval: str | None = None
    then: Intent | None = None


def say(said: Said) -> None:
    st.session_state[NEXT] = said


def press(control: Control, then: Intent | None = None) -> None:
    say(Said(control.label, control, then=then))


def control_for(label: str, intent: Intent, shown: Shown | None = None) -> Control:
    return Control(label=label[:LABEL_CHARACTERS], intent=intent, shown=shown)


def offer(controls: Sequence[Control], key: str) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for number, control in enumerate(controls):
            is_option = control.intent.kind == "answer" and len(control.label) == 1
            label = f"Answer **{control.label}**" if is_option else escape(control.label)
            st.button(label, key=f"offer-{key}-{number}", on_click=press, args=[control], wrap=True)


def show_controls(replies: list[Json]) -> None:
    reply, key = replies[-1], replies[-1]["trace_id"]
    if reply["choices"]:
        offer([Control(**each) for each in reply["choices"]], f"choice-{key}")
    if reply["pending_approval"]:
        return _approval(reply["pending_approval"], key)
    if not reply["choices"] and (onwards := _after_explanation(reply)):
        offer(onwards, f"onwards-{key}")
    controls = [Control(**each) for each in reply["controls"]]
    steps = [each for each in controls if each.intent.kind == "step"]
    answers = [each for each in controls if each.intent.kind in ("answer", "own_verdict")]
    if others := [each for each in controls if each not in steps + answers]:
        offer(others, key)
    card = _open_card(replies, in_exam=any(each.intent == HAND_IN for each in steps))
    if steps and card and PRACTICE.isdisjoint(reply["routes"]):
        st.caption(f"Still open: {escape(card['problem']['title'])}")
    if answers:
        offer(answers, f"answer-{key}")
        offer(steps, f"step-{key}")
    elif steps:
        _answer_form(steps, card, _parts(replies, card), key)
    return None


def _approval(approval: Json, key: str) -> None:
    route = approval["route"]
    with st.container(horizontal=True, gap="xsmall"):
        for word, labels, kind in (("Yes", APPROVE, "primary"), ("No", DECLINE, "secondary")):
            said = Said(word, approval=approval["id"])
            st.button(labels.get(route, word), type=kind, key=f"{word}-{key}", on_click=say, args=[said])  # type: ignore[arg-type]


def _after_explanation(reply: Json) -> list[Control]:
    last = reply["findings"][-1] if reply["findings"] else None
    if not (last and last["route"] == "explain" and last["citations"]):
        return []
    example, more = "Give me an example", "Tell me more"
    return [
        control_for(example, Explain(question=example, purpose="example", follow_up=True)),
        control_for(more, Explain(question=more, purpose="more", follow_up=True)),
        control_for("Quiz me on this", Practise(subject=Subject(topic=last["topic"]), quick=True)),
    ]


def _open_card(replies: list[Json], in_exam: bool) -> Json | None:
    """A hint or a wrong answer shows no problem, so the one in hand is the last that was shown."""
    findings = (finding for reply in reversed(replies) for finding in reversed(reply["findings"]))
    own = (each for each in findings if (each["route"] == "mock_exam") == in_exam)
    cards: list[Json] = next(filter(None, (each["detail"].get("cards") for each in own)), [])
    return cards[0] if len(cards) == 1 else None


def _parts(replies: list[Json], card: Json | None) -> list[str]:
    """Practice takes one part at a time, and an exam all of a question's at once."""
    findings = (finding for reply in reversed(replies) for finding in reversed(reply["findings"]))
    latest: Json = next((each["detail"] for each in findings if each["route"] in PRACTICE), {})
    if "part" in latest:
        return [latest["part"]]
    return card["answers"] if card and len(card["answers"]) > 1 else [""]


def _answer_form(steps: list[Control], card: Json | None, parts: list[str], key: str) -> None:
    """Every button submits it, so that none loses what was typed: it is handed in, or kept as a draft."""
    fields = {part: f"answer-{key}-{part}" for part in parts}
    drafts, problem = st.session_state.setdefault(DRAFTS, {}), card["problem"]["id"] if card else None

    def submit(step: Control | None) -> None:
        typed = {part: text for part, field in fields.items() if (text := st.session_state[field].strip())}
        others = {part: text for part, text in drafts.get(problem, {}).items() if part not in fields}
        drafts.update({problem: others} if problem else {})
        if typed and (step is None or step.intent == HAND_IN):
            label = " ".join(f"({part}) {text}" if part else text for part, text in typed.items())
            answer = Answer(answers=[Given(text=text, part=part) for part, text in typed.items()])
            press(control_for(label, answer, steps[0].shown), then=step.intent if step else None)
        elif step:
            drafts.update({problem: others | typed} if problem else {})
            press(step)

    with st.form(f"form-{key}", border=False):
        with st.container(horizontal=True, gap="xsmall"):
            for part, field in fields.items():
                name = f"Your answer to ({part})" if part else "Your answer"
                st.text_input(
                    name,
                    drafts.get(problem, {}).get(part, ""),
                    max_chars=4000,
                    key=field,
                    placeholder=name,
                    label_visibility="collapsed",
                    autocomplete="off",
                )
        with st.container(horizontal=True, gap="xsmall"):
            st.form_submit_button("Answer", type="primary", on_click=submit, args=[None])
            for step in steps:
                st.form_submit_button(escape(step.label), on_click=submit, args=[step])
