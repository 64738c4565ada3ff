"""Every item that students are set, with its key and source, to approve, correct or drop."""

from typing import Any

import streamlit as st

from agents_lib.practice.progress.results import Results
from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import count, lines, row
from tutor_app.web.student.replies import show_printed
from tutor_app.web.visit import Visit, acting, announce, with_shown

PAGE_SIZE, SUMMARY_CHARACTERS = 12, 160
VIEWS = {
    "review": "To review",
    "sheets": "Sheets",
    "questions": "Questions",
    "cards": "Flashcards",
    "answered": "Results",
    "dropped": "Dropped",
}
EMPTY = {"review": "No flag or draft waits for you.", "answered": "No student has answered any of these."}
EITHER = " | "


def show(visit: Visit) -> None:
    st.title("Practice")
    waiting = visit.api.get("items", view="review", limit=1)["total"]
    view = st.pills(
        "Show",
        list(VIEWS),
        format_func=VIEWS.__getitem__,
        default="review" if st.session_state.setdefault("began with review", bool(waiting)) else "sheets",
        required=True,
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, gap="xsmall"):
        lecture = _choose_lecture(visit, None, "Any lecture", "filter")
        words = st.text_input("Words", placeholder="Search", label_visibility="collapsed", max_chars=200)
    key = f"items-{view}-{lecture}-{words}"
    query = {"view": view, "lecture": lecture, "words": words, "limit": PAGE_SIZE}
    found = visit.api.get("items", **query, skip=(st.session_state.get(key, 1) - 1) * PAGE_SIZE)
    if found["total"] and not found["items"]:  # Its last page has just been emptied.
        st.session_state[key] = 1
        found = visit.api.get("items", **query)
    st.caption(
        f"{count(found['total'], 'item')}{', the hardest first' * (view == 'answered')}."
        + f" To review: {waiting}." * (view != "review" and waiting > 0)
        if found["total"]
        else EMPTY.get(str(view), "Nothing matches.")
    )
    with st.container(gap="xsmall"):
        for item in found["items"]:
            with row(_summary(item), _facts(item)):
                st.button(
                    "Open", key=item["ref"], size="small", on_click=with_shown(_open, visit, item["id"])
                )
    if found["total"] > PAGE_SIZE:
        st.pagination(-(-found["total"] // PAGE_SIZE), key=key, max_visible_pages=5)


def _summary(item: Json) -> str:
    opening = item["wording"][:SUMMARY_CHARACTERS]
    opening = opening.rpartition("$")[0] if opening.count("$") % 2 and opening != item["wording"] else opening
    title = f"**{escape(item['title'])}**  \n" * (item["origin"] in ("assignment", "exam"))
    keys = [
        f"({each['part']}) " * bool(each["part"]) + (each["key"] or each["draft"]["accepted"])[0]
        for each in item["answers"]
        if each["key"] or each["waits"]
    ]
    key = f"  \nKey: {escape(item['key'] if item['options'] and item['key'] else ' '.join(keys))}" * bool(
        keys
    )
    need = f"  \n:orange-badge[{item['to_review']}]" * bool(item["to_review"])
    return f"{title}{escape(opening)}{'…' * (opening != item['wording'])}{key}{need}"


def _facts(item: Json) -> str:
    facts = [item["standing"], _place(item["source"], item["page"]), Results(**item["results"]).in_words()]
    return escape(" · ".join(filter(None, facts)))


def _place(path: str | None, page: int | None) -> str:
    return f"{(path or '').rpartition('/')[2]}{f', p. {page}' * bool(page)}"


def _choose_lecture(visit: Visit, chosen: int | None, otherwise: str, key: str) -> int | None:
    lectures = {int(number): topic for number, topic in (visit.outline or {})["lectures"].items()}
    return st.selectbox(
        "Lecture",
        list(lectures),
        index=list(lectures).index(chosen) if chosen in lectures else None,
        format_func=lambda number: f"{number}. {lectures[number]}",
        placeholder=otherwise,
        label_visibility="collapsed" if key == "filter" else "visible",
        key=key,
    )


def _open(visit: Visit, id: str) -> None:
    item = visit.api.get("item", id=id)
    st.dialog(escape(item["title"]), width="medium")(_review)(visit, item)


def _review(visit: Visit, item: Json) -> None:
    """The dialog keeps `item` as it was shown, and its version goes with the decision."""
    st.caption(_facts(item))
    for flag in item["flags"]:
        reason = lines(flag["reason"]) or "No reason was given."
        st.warning(f"{reason}  \n:small[{visit.when(flag['at'])}]", icon=":material/flag:")
    _as_printed(visit, item["problem"], item["question"])
    with st.form(f"item-{item['version']}", border=False):
        keys = {each["part"]: _answer(visit, item, each) for each in item["answers"]}
        lecture = _choose_lecture(visit, item["lecture"], "None", f"lecture-{item['ref']}")
        allow = item["solution_locked"] and st.checkbox(
            "Mark by these keys while the solution is locked",
            item["allowed"],
            help="Students are told right or wrong, and never shown the solution. They may guess a key.",
        )
        with st.container(horizontal=True, gap="xsmall"):
            approve = st.form_submit_button("Approve", type="primary")
            drop = item["status"] != "dropped" and st.form_submit_button("Drop")
            restore = item["is_ruled_on"] and st.form_submit_button("Undo my decisions")
    if approve:
        moved = lecture if lecture != item["lecture"] else None
        _decide(visit, item, "Approved.", to="approve", keys=keys, lecture=moved, allow=allow)
    elif drop:
        _decide(visit, item, "Dropped. Students are no longer set it.", to="drop")
    elif restore:
        _decide(visit, item, "It is as the course's files give it.", to="restore")


def _answer(visit: Visit, item: Json, answer: Json) -> list[str]:
    """Draws a part's solution and the field for its key, and returns what the field holds."""
    part, draft = answer["part"], answer["draft"]
    of_part = f" to ({part})" * bool(part)
    if solution := item["solutions"].get(part):
        with st.expander(f"Solution{of_part}", expanded=bool(draft) or not part):
            _as_printed(visit, solution, solution["text"])
    if item["origin"] == "card":
        return []
    shown = draft["accepted"] if answer["waits"] else answer["key"]
    typed = st.text_input(
        f"Key{of_part}",
        EITHER.join(shown),
        placeholder="None: students compare with the solution",
        help="Part several right answers with a bar between spaces.",
        autocomplete="off",
    )
    if draft:
        place = f" in {_place(draft['source']['path'], draft['source']['page'])}" if draft["source"] else ""
        waits = " It marks nothing until you approve it." * answer["waits"]
        st.caption(escape(f"Drafted from {draft['basis']}{place}.{waits}"))
    return shown if typed == EITHER.join(shown) else typed.split(EITHER)


def _as_printed(visit: Visit, printed: Json, text: str) -> None:
    if not printed["regions"]:
        st.markdown(text)
    if printed["source"]:
        show_printed(visit.api, printed)


def _decide(visit: Visit, item: Json, news: str, **decision: Any) -> None:
    with acting(keep_typed=True):
        visit.api.send("PUT", "item", decision | {"version": item["version"]}, id=item["id"])
        announce(news)
