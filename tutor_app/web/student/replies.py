"""A reply as it is drawn: its text, with each problem and solution as it looks on its sheet."""

import streamlit as st

from tutor_app.web.client import Api, Json
from tutor_app.web.display import picture
from tutor_app.web.student.sources import show_close_ups, show_sources

PICTURE_HINT = " Open it for the figures and formulas."


def show_reply(api: Api, reply: Json) -> None:
    key, rest = reply["trace_id"], reply["answer"]
    for number, (text, printed) in enumerate(_printed(reply, rest)):
        before, found, after = rest.partition(text)
        if found:
            st.markdown(before)
            st.container(key=f"statement-{key}-{number}" if printed["regions"] else None).markdown(text)
            _show_as_printed(api, printed)
            rest = after.replace(PICTURE_HINT, "", 1)
    st.markdown(rest)
    explained = (finding for finding in reply["findings"] if finding["route"] == "explain")
    show_close_ups(api, [citation for finding in explained for citation in finding["citations"]])
    show_sources(api, reply["citations"], key)


def _printed(reply: Json, answer: str) -> list[tuple[str, Json]]:
    """Each problem or solution that has a picture, with its text, in the order of the answer."""
    found = []
    for detail in (finding["detail"] for finding in reply["findings"]):
        found += [(card["problem"]["statement"], card["problem"]) for card in detail.get("cards", [])]
        solutions = filter(None, [detail.get("solution"), *detail.get("solutions", [])])
        found += [(solution["text"], solution) for solution in solutions]
    pictured = [(text, each) for text, each in found if text and (each["regions"] or each["pictures"])]
    return sorted((pair for pair in pictured if pair[1]["source"]), key=lambda pair: answer.find(pair[0]))


def _show_as_printed(api: Api, printed: Json) -> None:
    path = printed["source"]["path"]
    for page, box in printed["regions"]:
        picture(api.address("page", path=path, page=page, box=box), f"As it stands on page {page} of {path}")
    for link in printed["pictures"]:
        picture(api.address("picture", path=path, link=link), f"A figure from {path}", kind="figure")
