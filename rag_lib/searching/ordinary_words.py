"""English and Russian at large, against which a course's own words stand out.

wordfreq is imported late: it is slow to load, and a search for words that the course has never needs it.
"""

from functools import cache, lru_cache

from rag_lib.searching.keywords import STOPWORDS, language_of, stem


@lru_cache(maxsize=50_000)
def commonness(word: str) -> float:
    """On the Zipf scale, where 3 is once in a million words and each step is tenfold. 0 if unknown."""
    from wordfreq import zipf_frequency

    return zipf_frequency(word, language_of(word))


@cache
def ordinary_terms(language: str) -> tuple[str, ...]:
    """Every tenth of the language's 5,000 commonest words, stemmed."""
    from wordfreq import top_n_list

    return tuple(
        stem(word) for word in top_n_list(language, 5000)[::10] if word.isalpha() and word not in STOPWORDS
    )
