"""Ways to cut a course's pages, and what each leaves beyond the embedder's window."""

from collections.abc import Callable, Sequence
from textwrap import wrap

import numpy as np
import pandas as pd
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter
from tokenizers import Tokenizer

from eval.embedding_cache import CachedEmbedder
from eval.metrics import Found
from eval.retrieval import DEPTH, Search, as_found
from rag_lib.chunking import Chunker
from rag_lib.course import Course
from rag_lib.embeddings import WINDOW_TOKENS, Embedder, OnnxEmbedder
from rag_lib.library import Library
from rag_lib.storing.vectors import EmbeddedVectors
from rag_lib.text.sentences import sentence_spans
from tutor_app.home import Home

Split = Callable[[str], list[str]]


def token_counter() -> Callable[[str], int]:
    """In the default embedder's word pieces."""
    tokenizer = Tokenizer.from_str(OnnxEmbedder().tokenizer.to_str())
    tokenizer.no_truncation()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


def recursive(size: int, length: Callable[[str], int] = len) -> Split:
    """At paragraphs, else lines, else words, with a tenth of overlap. `size` is in `length`'s unit."""
    splitter = RecursiveCharacterTextSplitter(
        chunk_size=size, chunk_overlap=size // 10, length_function=length
    )
    return splitter.split_text


def by_sentence(characters: int) -> Split:
    """As many whole sentences as fit."""

    def split(text: str) -> list[str]:
        chunks: list[str] = []
        for sentence in (part for whole in _sentences(text) for part in wrap(whole, characters)):
            if chunks and len(chunks[-1]) + len(sentence) < characters:
                chunks[-1] += f" {sentence}"
            else:
                chunks.append(sentence)
        return chunks

    return split


def semantic(embedder: Embedder, share: float = 0.2) -> Split:
    """At that `share` of a page's gaps between sentences where the meaning changes most."""

    def split(text: str) -> list[str]:
        if len(sentences := _sentences(text)) < 2:
            return sentences
        vectors = embedder.encode(sentences)
        likeness = (vectors[:-1] * vectors[1:]).sum(axis=1)
        cuts = np.flatnonzero(likeness <= np.quantile(likeness, share)) + 1
        return [" ".join(run) for run in np.split(np.array(sentences), cuts)]

    return split


def cut(pages: Sequence[Document], split: Split) -> list[Document]:
    return [Document(text, metadata=page.metadata) for page in pages for text in split(page.page_content)]


def dense_search(chunks: Sequence[Document], embedder: Embedder) -> Search:
    """Exact, so that only the chunks differ between systems."""
    vectors, found = embedder.encode([chunk.page_content for chunk in chunks]), as_found(chunks)

    def search(text: str) -> list[Found]:
        return [found[i] for i in np.argsort(-vectors @ embedder.encode([text])[0])[:DEPTH]]

    return search


def sizes(texts: Sequence[str], count_tokens: Callable[[str], int]) -> pd.Series:
    """`unread` is the share of all tokens that lie past the window, where the embedder never sees them."""
    tokens = np.array([count_tokens(text) for text in texts])
    return pd.Series(
        {
            "chunks": len(texts),
            "characters": np.mean([len(text) for text in texts]).round(),
            "tokens": tokens.mean().round(),
            "unread": (tokens - (WINDOW_TOKENS - 2)).clip(min=0).sum() / tokens.sum(),  # Two mark its ends.
        }
    )


def rechunked(home: Home, chunker: Chunker) -> Course:
    """The home's course, indexed again with this chunker. Courses taken from the home before go stale."""
    vectors = EmbeddedVectors(home.path / "vectors")
    return Library(home.engine, vectors, CachedEmbedder(home.embedder), chunker=chunker).course()


def _sentences(text: str) -> list[str]:
    flowed = " ".join(text.split())
    return [flowed[start:end] for start, end in sentence_spans(flowed)]
