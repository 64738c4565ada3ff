"""What the model is given to explain from: whole passages within a budget, pictures, and the conversation."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, merge_message_runs

from agents_lib.explainer.writing import own_words
from agents_lib.model import Model
from agents_lib.state import Message
from core_lib.markup import MATHS, escape
from rag_lib.answers.excerpts import FEWEST_QUOTED, Excerpt
from rag_lib.course import Course
from rag_lib.text.words import word_count

BYTES_A_TOKEN = 3.6  # Bytes track tokens across alphabets better than characters do.
SENTENCES, FEW_SENTENCES = 8, 3
MOST_PICTURES = 4
MARGIN, FIGURE_REACH = 4, 220  # Points around a passage, and above and below one that needs its page.


def tokens_in(excerpt: Excerpt) -> int:
    return ceil(len(as_prompt([excerpt]).encode()) / BYTES_A_TOKEN)


def within_budget(excerpts: Iterable[Excerpt], tokens: int) -> list[Excerpt]:
    """A passage is never cut, so one that does not fit gives way to a later one that does."""
    kept = []
    for excerpt in excerpts:
        if (size := tokens_in(excerpt)) <= tokens:
            kept.append(excerpt)
            tokens -= size
    return kept


def as_prompt(excerpts: Iterable[Excerpt]) -> str:
    """They have no numbers or pages, since citing is not the model's job."""
    return "\n\n".join(
        f"<passage>\n{escape(each.document.title)}\n\n{each.markdown}\n</passage>" for each in excerpts
    )


def likeliest_lines(excerpts: Iterable[Excerpt]) -> str:
    """Those in bold. A small model loses them among the passages, and then answers from memory."""
    bold = (text for each in excerpts for text in each.markdown.split("**")[1::2])
    return "\n".join(dict.fromkeys(text for text in bold if word_count(text) >= FEWEST_QUOTED))


def briefing(
    model: Model,
    question: str,
    excerpts: Sequence[Excerpt],
    history: Sequence[Message] = (),
    *,
    brief: bool = False,
    prompt: str = "explain",
) -> list[BaseMessage]:
    system, asked = model.messages(
        prompt,
        passages=as_prompt(excerpts),
        likeliest=likeliest_lines(excerpts),
        question=question,
        length=FEW_SENTENCES if brief else SENTENCES,
    )
    said = [
        HumanMessage(each.text) if each.role == "student" else AIMessage(own_words(each.text))
        for each in history
    ]
    # Some chat templates refuse two messages in a row from one side.
    return merge_message_runs([system, *(each for each in said if each.text), asked])


def with_pictures(message: BaseMessage, course: Course, excerpts: Sequence[Excerpt]) -> HumanMessage:
    """With the printed regions of those passages that have a formula or a figure."""
    regions = [
        (each.document.path, spot.page, spot.box, FIGURE_REACH if spot.see_page else MARGIN)
        for each in excerpts
        for spot in each.spots
        if spot.page and spot.box and (spot.see_page or MATHS.search(each.markdown))
    ]
    parts: list[Any] = [{"type": "text", "text": message.text}]
    for path, page, (left, top, right, bottom), reach in regions[:MOST_PICTURES]:
        png = course.page_image(path, page, box=(left - reach, top - reach, right + reach, bottom + reach))
        address = f"data:image/png;base64,{b64encode(png).decode()}"
        parts.append({"type": "image_url", "image_url": {"url": address}})
    return HumanMessage(parts if regions else message.text)
