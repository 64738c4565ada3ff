"""What comparing chunkers needs: one search for all, and what each leaves beyond the embedder's window."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from langchain_core.documents import Document
from tokenizers import Tokenizer

from eval.embedding_cache import CachedEmbedder
from eval.metrics import Found
from eval.retrieval import DEPTH, Search, as_found
from rag_lib.chunking import Chunker
from rag_lib.course import Course
from rag_lib.embeddings import WINDOW_TOKENS, Embedder, OnnxEmbedder
from rag_lib.library import Library
from rag_lib.storing.vectors import EmbeddedVectors
from tutor_app.home import Home

Split = Callable[[str], list[str]]


def token_counter() -> Callable[[str], int]:
    """In the default embedder's word pieces."""
    tokenizer = Tokenizer.from_str(OnnxEmbedder().tokenizer.to_str())
    tokenizer.no_truncation()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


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
