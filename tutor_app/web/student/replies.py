"""A reply as it is drawn: its text, with problems, solutions and formulas as they look on the page."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import streamlit as st

from agents_lib.practice.problems.printed import ON_THE_PAGE
from core_lib.markup import MATHS
from rag_lib.text.sentences import PLACEHOLDER
from tutor_app.web.client import Api, Json
from tutor_app.web.display import picture
from tutor_app.web.student.flags import offer_flag
from tutor_app.web.student.sources import show_passage, show_sources

QUOTATION = re.compile(r"(?:^>.*\n?)+", re.MULTILINE)
SOURCE_LINE = re.compile(r"\n>\n> — .*\n?$")
HASH_IN_NAME = re.compile(r"(?<=[( *])[0-9a-f]{32}_(?=\S+\.\w+[,)])")  # As course sites name their downloads.
PICTURE_HINT = " Open it for the figures and formulas."
MOST_PICTURES = 12


class Illustration(NamedTuple):
    """A picture that follows a stretch of the answer, and on a wide screen may stand in for it."""

    text: str
    draw: Callable[[], None]
    replaces_text: bool = False


def show_reply(api: Api, reply: Json) -> None:
    key, answer = reply["trace_id"], reply["answer"]
    illustrations = [*_as_printed(api, reply), *islice(_passages(api, reply), MOST_PICTURES)]
    rest = answer
    for number, each in enumerate(sorted(illustrations, key=lambda each: answer.find(each.text))):
        before, found, after = rest.partition(each.text)
        if found:
            _markdown(before)
            gaps = "gaps-" * (PLACEHOLDER in found or ON_THE_PAGE in found)
            st.container(key=f"statement-{gaps}{key}-{number}" if each.replaces_text else None).markdown(
                found
            )
            rest = after.replace(PICTURE_HINT, "", 1).removeprefix("\n>\n")
        if each.text in answer:
            each.draw()
    _markdown(rest)
    if any(finding["detail"].get("offers_export") for finding in reply["findings"]):
        offer_anki(api)
    explained = (finding["detail"] for finding in reply["findings"] if finding["route"] == "explain")
    readings = [each for detail in explained for each in detail.get("readings", [])]
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        show_sources(api, [*reply["citations"], *readings], key)
        offer_flag(api, reply)


def offer_anki(api: Api) -> None:
    st.link_button("Download for Anki", api.address("cards/anki"), icon=":material/download:")


def _markdown(text: str) -> None:
    if text.strip():
        st.markdown(HASH_IN_NAME.sub("", text))


def _as_printed(api: Api, reply: Json) -> Iterator[Illustration]:
    for detail in (finding["detail"] for finding in reply["findings"]):
        problems = [card["problem"] for card in detail.get("cards", [])]
        for each in filter(
            None, [*problems, *map(detail.get, ("solution", "excerpt")), *detail.get("solutions", [])]
        ):
            text = each.get("statement") or each.get("text")
            if text and each["source"] and (each["regions"] or each["pictures"]):
                yield Illustration(text, partial(show_printed, api, each), bool(each["regions"]))


def show_printed(api: Api, printed: Json) -> None:
    path = printed["source"]["path"]
    for page, box in printed["regions"]:
        address = api.address("page", path=path, page=page, box=box)
        picture(address, f"As it stands on page {page} of {path}", kind="cutting")
    for link in printed["pictures"]:
        picture(api.address("picture", path=path, link=link), f"A figure from {path}", kind="figure")


def _passages(api: Api, reply: Json) -> Iterator[Illustration]:
    """A passage with maths or a figure is shown as it was printed. Plain prose reads better as text."""
    for finding in (each for each in reply["findings"] if each["route"] == "explain"):
        citations = iter(finding["citations"])
        counts = finding["detail"].get("pages", [])
        # The passages come last, after any program of the model's with a prompt such as ">>>" in it.
        for text, pages in zip(QUOTATION.findall(finding["text"])[-len(counts) :], counts, strict=False):
            cited = [each for each in islice(citations, pages) if each["box"]]
            needed = any(each["see_page"] for each in cited)
            if cited and (needed or MATHS.search(text)):
                draw = partial(show_passage, api, cited, on_phones=needed)
                yield Illustration(SOURCE_LINE.sub("", text), draw, replaces_text=True)
