"""A reply as it is drawn: its text, with problems, solutions and formulas as they look on the page."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import streamlit as st
from rapidfuzz import fuzz, process

from tutor_app.web.client import Api, Json
from tutor_app.web.display import picture
from tutor_app.web.student.sources import needs_close_up, show_close_up, show_sources

QUOTATION = re.compile(r"(?:^>.*\n?)+", re.MULTILINE)
HASH_IN_NAME = re.compile(r"(?<=\()[0-9a-f]{32}_(?=\S+\.\w+[,)])")  # As course sites name their downloads.
PICTURE_HINT = " Open it for the figures and formulas."
MOST_CLOSE_UPS = 3


class Illustration(NamedTuple):
    """A picture that follows a stretch of the answer, and on a wide screen may stand in for it."""

    text: str
    draw: Callable[[], None]
    replaces_text: bool = False


def show_reply(api: Api, reply: Json) -> None:
    key, answer = reply["trace_id"], reply["answer"]
    illustrations = [*_as_printed(api, reply), *_close_ups(api, reply)]
    rest = answer
    for number, each in enumerate(sorted(illustrations, key=lambda each: answer.find(each.text))):
        before, found, after = rest.partition(each.text)
        if found:
            _markdown(before)
            st.container(key=f"statement-{key}-{number}" if each.replaces_text else None).markdown(found)
            rest = after.replace(PICTURE_HINT, "", 1)
        if each.text in answer:
            each.draw()
    _markdown(rest)
    show_sources(api, reply["citations"], key)


def _markdown(text: str) -> None:
    if text.strip():
        st.markdown(HASH_IN_NAME.sub("", text))


def _as_printed(api: Api, reply: Json) -> Iterator[Illustration]:
    for detail in (finding["detail"] for finding in reply["findings"]):
        problems = [card["problem"] for card in detail.get("cards", [])]
        for each in filter(None, [*problems, detail.get("solution"), *detail.get("solutions", [])]):
            text = each.get("statement") or each.get("text")
            if text and each["source"] and (each["regions"] or each["pictures"]):
                yield Illustration(text, partial(_show_printed, api, each), bool(each["regions"]))


def _show_printed(api: Api, printed: Json) -> None:
    path = printed["source"]["path"]
    for page, box in printed["regions"]:
        address = api.address("page", path=path, page=page, box=box)
        picture(address, f"As it stands on page {page} of {path}", kind="cutting")
    for link in printed["pictures"]:
        picture(api.address("picture", path=path, link=link), f"A figure from {path}", kind="figure")


def _close_ups(api: Api, reply: Json) -> Iterator[Illustration]:
    """Each goes under its quotation or, in a written answer, under the whole explanation."""
    for finding in reply["findings"]:
        if finding["route"] == "explain" and finding["text"]:
            stretches = QUOTATION.findall(finding["text"]) or [finding["text"]]
            for citation in list(filter(needs_close_up, finding["citations"]))[:MOST_CLOSE_UPS]:
                text, *_ = process.extract(citation["quote"], stretches, scorer=fuzz.partial_ratio)[0]
                yield Illustration(text, partial(show_close_up, api, citation))
