from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rag_lib.documents import Chunk, Document, Line, Metadata
from rag_lib.searching.keywords import KeywordIndex, Words, terms
from rag_lib.searching.spelling import corrected
from rag_lib.text.sentences import sentence_spans
from rag_lib.word_scores import word_scores


def words_of(*texts, hidden=()):
    documents = [Document(str(n), "course", f"{n}.md", Metadata(), None) for n in range(len(texts))]
    lines = [tuple(Line(0, *span, 0, 0, 0, 0) for span in sentence_spans(text)) for text in texts]
    joined = [
        " ".join(text[line.start : line.end] for line in own) for text, own in zip(texts, lines, strict=True)
    ]
    chunks = [Chunk(text, "", None, 0, 0, lines=own) for text, own in zip(joined, lines, strict=True)]
    index = KeywordIndex(documents, chunks, np.arange(len(texts)))
    return Words(index, np.array([n not in hidden for n in range(len(texts))], dtype=bool))


texts = st.lists(st.sampled_from(["the", "filter", "Filters", "pole", "полюса", ".", "\n", "\0", "x_2"])).map(
    " ".join
)


@given(st.lists(texts, max_size=4))
def test_the_index_counts_what_terms_counts(chunks):
    words, counts = words_of(*chunks), Counter(term for text in chunks for term in terms(text))
    assert {term: len(words.find(term)) for term in counts} == counts
    assert words.length == counts.total()


@given(st.lists(texts, min_size=1, max_size=3), texts, texts)
def test_a_hidden_file_sways_no_score(chunks, secret, query):
    alone = np.array(word_scores(words_of(*chunks), query))
    beside = np.array(word_scores(words_of(*chunks, secret, hidden=[len(chunks)]), query))
    assert beside[:, :-1] == pytest.approx(alone)


def test_a_phrase_is_its_words_in_order_within_a_sentence():
    words = words_of("Impulse responses decay.", "A response, impulse aside.", "An impulse. Response: none.")
    assert (word_scores(words, "impulse response").phrases > 0).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("what is convolutoin?", "what is convolution?"),
        ("Convulotion", "convolution"),
        ("lowpass fitlers", "low pass filters"),
        ("the reciever", "the receiver"),
        ("свретка", "свертка"),
        ("convocation falters", "convocation falters"),  # Real words stay, however near.
        ("zorblaks", "zorblaks"),  # Its neighbour is in a hidden file.
    ],
)
def test_typos_are_mended_with_open_words_only(typed, meant):
    course = "Convolution in low-pass filters. A low-pass receiver. Свертка."
    assert corrected(typed, words_of(course, "zorblaxs", hidden=[1])) == meant


def test_a_term_in_bold_counts_for_its_passage(make_library):
    sentence = "# Notes {}\n\nThe {} of a filter is the time by which it holds back a narrow band. {}"
    files = {
        "lecture1.md": sentence.format("A", "group delay", "Engineers plot it against frequency."),
        "lecture2.md": sentence.format("B", "**group delay**", "Bakers rise early, and trains run late."),
    }
    hits = make_library(files).course().search("group delay")
    assert {hit.document.path: hit.signals["stressed"] > 0 for hit in hits} == {
        "lecture1.md": False,
        "lecture2.md": True,
    }


@pytest.mark.parametrize("query", ["aliasing", "the of and", "???", "qqqqzzzz", "word " * 3000])
def test_any_query_gives_k_hits_best_first(sample_library, query):
    scores = [hit.score for hit in sample_library.course().search(query, 7)]
    assert len(scores) == 7 and scores == sorted(scores, reverse=True)
    assert scores[0] == 1 and scores[-1] >= 0


def test_an_ordinary_word_is_mended_only_inside_a_phrase_of_the_course():
    words = words_of("The Bragg angle bends light.", "A brief pause follows.")
    assert corrected("what is the brag angle", words) == "what is the bragg angle"
    assert corrected("why brag about light", words) == "why brag about light"
