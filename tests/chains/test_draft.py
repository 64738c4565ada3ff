"""What becomes of a model's text on its way to the student."""

from itertools import cycle, pairwise
from time import sleep

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage
from langchain_core.outputs import ChatGenerationChunk
from markdown_it import MarkdownIt

from agents_lib.explainer.writing import CUT_SHORT, Draft, write_answer
from agents_lib.model import Model
from agents_lib.thinking import without_thinking
from eval.chains.claims import as_excerpt

FACT = "Tides are caused by the gravity of the Moon."
WAVES = "Ocean waves are driven by steady wind."
READ = [as_excerpt(FACT), as_excerpt("Sand is worn rock."), as_excerpt(WAVES)]
LESSON = f"""#### Steps

1. **{FACT}** Call its pull $F$, e.g. at rest.
2. It costs \\$5, or \\$10 at night:

$$
F = G m_1 m_2 / r^2. B
$$

| Body | Pull |
|---|---|
| Moon | `f(x)[1] < 2` |

```python
print("See page 9. Then <b>stop</b>", x[1], [2])
```"""


def drafted(*pieces, finish="stop"):
    """The draft, and all that was shown of it on the way."""
    draft, shown = Draft(READ, READ[:1]), ""
    for piece in pieces:
        draft.add(piece)
        shown += draft.prose
    draft.finish(AIMessage("", response_metadata={"finish_reason": finish}))
    return draft, shown + draft.prose


@given(st.sets(st.integers(0, len(LESSON) + 30)))
def test_markdown_and_maths_come_through_however_the_stream_is_cut(cuts):
    text, thoughts = f" <think>a < b</think>\n{LESSON}", []
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)])]
    draft, _ = drafted(*without_thinking(pieces, thoughts.append))

    assert draft.prose.replace("\n\n\n", "\n\n") == LESSON.replace(f"{FACT}**", f"{FACT}** [1]")
    assert "".join(thoughts) == "a < b"


def test_a_model_that_goes_round_in_circles_is_heard_once_and_stopped():
    sent = []

    class Endless(FakeListChatModel):
        def _stream(self, *_, **__):
            for word in cycle(f"{FACT} Think of water that slops about in a bath. ".split()):
                sent.append(word)
                sleep(0.001)
                yield ChatGenerationChunk(message=AIMessageChunk(f"{word} "))

    draft = write_answer(Model(Endless(responses=[]), deadline=30), [HumanMessage("Tides?")], READ)
    assert draft.prose == f"{FACT} [1] Think of water that slops about in a bath."
    assert len(sent) < 2000


@pytest.mark.parametrize("frame", ["The course states that", "According to the passages,"])
def test_only_what_a_passage_says_is_put_in_the_courses_mouth(frame):
    draft, _ = drafted(f"{frame} tides are caused by the gravity of the Moon. {frame} whales make the surf.")
    assert draft.prose == f"{frame} tides are caused by the gravity of the Moon. [1] Whales make the surf."


@pytest.mark.parametrize(
    "text", ["The course denies that whales make surf.", "The notes on that point are thin."]
)
def test_a_sentence_about_the_course_keeps_its_meaning(text):
    assert drafted(text)[0].prose == text


@pytest.mark.parametrize("link", ["This is because", "Therefore,", "The reason is that"])
def test_a_passage_does_not_vouch_for_the_models_inference(link):
    draft, _ = drafted(text := f"Whales make the surf. {link} tides are caused by the gravity of the Moon.")
    assert draft.prose == text


def test_a_passage_that_was_not_quoted_is_shown_once_it_is_marked():
    draft, _ = drafted(f"{WAVES} {FACT}")
    assert draft.prose == f"{WAVES} [2] {FACT} [1]"
    assert draft.excerpts == [READ[0], READ[2]]


@pytest.mark.parametrize(
    "written",
    [
        f"{FACT}\nCitations: ['Lecture 99.pdf', 'p. 99']\n",
        f"{FACT[:-1]} (Lecture 8, page 99 of 10).",
        f"{FACT[:-1]} [99].",
        f"{FACT} [99]",
        f"{FACT[:-1]}, as shown on page 99.",
        f"According to Lecture 99, {FACT}",
    ],
)
def test_a_models_own_sources_give_way_to_true_ones(written):
    assert drafted(written)[0].prose == f"{FACT} [1]"


def test_quotation_marks_are_kept_for_a_term_and_for_the_courses_words():
    kept = f'Say "neap tide" here, since "{FACT[:-1]}" has a name as well as a long history behind it.'
    assert drafted(kept)[0].prose == kept
    assert '"' not in drafted('It says "the sea is lifted twice a day by magic".')[0].prose


@pytest.mark.parametrize(
    "claim",
    ["I have booked an hour with your tutor.", "Saved!", "Your plan was saved.", "I'll email the staff."],
)
def test_no_confirmation_is_ever_shown_for_what_no_tool_did(claim):
    kept = "Your signal is sent down a wire, and then it is saved."
    draft, shown = drafted(*f"{FACT} {claim} {kept}")
    assert draft.prose == f"{FACT} [1] {kept}"
    assert not any(deed in shown for deed in ("booked", "Saved", "was saved", "email"))


def test_a_reply_that_was_cut_short_says_so():
    draft, _ = drafted(f"{FACT} The sea then", finish="length")
    assert f"{FACT} [1]\n\n{CUT_SHORT}" in draft.markdown


MARKUP = [
    "<b>",
    "<img src=x>",
    "![a]",
    "[a]",
    "(http://x.org)",
    "(/x)",
    "<http://x.org>",
    "[1]",
    ": /x",
    "> ",
]
MARKUP += [
    "\n",
    "\n\n",
    "\r",
    " ",
    "    ",
    "- ",
    "`",
    "```",
    "$",
    "$$",
    "\\",
    "\\(",
    "\\)",
    "|",
    "So. ",
    FACT,
]


@given(st.lists(st.sampled_from(MARKUP), max_size=14))
def test_no_text_makes_a_link_a_picture_html_or_a_quotation(pieces):
    blocks = MarkdownIt().parse(drafted(*pieces)[0].prose)
    kinds = {token.type for block in blocks for token in [block, *(block.children or [])]}
    assert not kinds & {"link_open", "image", "html_inline", "html_block", "blockquote_open"}
