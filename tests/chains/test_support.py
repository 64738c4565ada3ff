import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents_lib.explainer.support import Evidence, check
from agents_lib.state import Citation
from eval.chains.claims import FAITHFUL, as_excerpt, judge_claims, read_claims
from rag_lib.text.sentences import sentence_spans

PASSAGES = list(read_claims("tuning").passage.unique())


@pytest.mark.parametrize("split", ["tuning", "test"])
def test_most_paraphrases_are_cited_and_planted_errors_are_not(split):
    claims = judge_claims(split)
    assert claims[claims.kind == FAITHFUL].cited.mean() >= 0.6
    assert claims[(claims.kind != FAITHFUL) & claims.cited].sentence.tolist() == []


def test_a_sentence_of_the_course_supports_itself_among_other_passages():
    evidence = [as_excerpt(passage) for passage in PASSAGES[:12]]
    for excerpt in evidence:
        for start, end in sentence_spans(excerpt.text):
            verdict = check(excerpt.text[start:end], evidence)
            assert (verdict.objection, verdict.citation.quote) == ("", excerpt.text[start:end])


def test_a_term_from_the_next_sentence_cannot_stand_in_for_one_that_is_said_twice():
    sentence = "Large dams hold back silt, and dams that fill with silt store less water."
    evidence = [as_excerpt(f"{sentence} Levees are different.")]
    assert not check(sentence.replace("Large dams", "Large levees"), evidence).is_supported


def test_the_quote_is_the_pages_own_text_of_the_supporting_sentence():
    page = "Power is energy per second. A sinusoid has average power A2/2."
    excerpt = Evidence(text=page.replace("A2", "A²"), citation=Citation(path="a.pdf", page=2, quote=page))
    verdict = check("The average power of a sinusoid is $A^2/2$.", [excerpt])
    assert verdict.is_supported
    assert verdict.citation.quote == "A sinusoid has average power A2/2."


PIECES = [*PASSAGES[1].split(), *r"not $ $$ \frac \sqrt{ } \( \) ^ _ which , . ( ) [formula] ² if".split()]  # noqa: SIM905


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join),
    st.sampled_from(PASSAGES),
)
def test_any_text_gets_a_verdict_and_a_quote_is_always_from_the_page(sentence, passage):
    verdict = check(sentence, [as_excerpt(passage)])
    assert verdict.citation is None or verdict.citation.quote in passage
    assert verdict.objection or verdict.citation
