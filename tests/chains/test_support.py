import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents_lib.explainer.lexicon import statements
from agents_lib.explainer.support import check
from eval.chains.claims import read_claims

PASSAGES = list(read_claims("tuning").passage.unique())
PRICES = "A higher price reduces the quantity demanded. The market has 4 sellers. Rents are not taxed here."
ROOTS = r"The sum of the roots is $-b/a$ for every quadratic polynomial."


@pytest.mark.parametrize(
    ("sentence", "standing"),
    [
        ("A greater price simply lowers the quantity demanded.", "supported"),
        ("The market has four sellers.", "supported"),
        ("So a greater price simply lowers the quantity demanded.", "own"),
        ("This market has four sellers.", "own"),
        ("For a quadratic polynomial, the sum of the roots is $-b/a$.", "supported"),
        ("A higher price raises the quantity demanded.", "contradicted"),
        ("A higher price does not reduce the quantity demanded.", "contradicted"),
        ("The market has 7 sellers.", "contradicted"),
        ("A lower price raises the quantity demanded.", "own"),
        ("A higher income reduces the quantity demanded.", "own"),
        ("The quantity demanded reduces a higher price.", "own"),
        ("For a quadratic polynomial, the sum of the roots is $b+a$.", "own"),
        ("Think of a stall that sells plums at dusk.", "own"),
    ],
)
def test_a_rewording_is_supported_one_turn_contradicts_and_the_rest_is_the_models_own(sentence, standing):
    assert check(sentence, [PRICES, ROOTS]).standing == standing


@pytest.mark.parametrize(
    ("sentence", "passage"),
    [
        ("If both agree, they get a small fine.", "If both agree and do not appeal they get a small fine."),
        ("The angle of a full turn is $2\\pi$ radians.", "The angle of a full turn is 27r radians."),
        (
            "Not all bounded sequences are convergent sequences.",
            "Convergent sequences are all bounded sequences.",
        ),
    ],
)
def test_a_right_sentence_is_left_standing(sentence, passage):
    assert check(sentence, [passage]).standing != "contradicted"


def test_a_sentence_of_the_course_supports_itself_among_other_passages():
    for place, passage in enumerate(PASSAGES[:12]):
        for sentence in (each for each in statements(passage) if len(each.split()) > 7):
            verdict = check(sentence, PASSAGES[:12])
            assert (verdict.standing, verdict.passage, verdict.source) == ("supported", place, sentence)


PIECES = [*PASSAGES[1].split(), *r"not $ $$ \frac \sqrt{ } \( \) ^ _ which , . ( ) [formula] ² if".split()]  # noqa: SIM905
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_text_gets_a_verdict_and_none_contradicts_itself(sentence, passage):
    assert check(sentence, [passage, PASSAGES[1]]).passage in (0, 1)
    assert all(check(each, [passage]).standing != "contradicted" for each in statements(passage))
