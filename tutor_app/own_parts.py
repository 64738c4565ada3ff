"""A researcher's own retriever, reranker, chunker or embedder, as a setting names it or a notebook gives it."""

import importlib.util
import pkgutil
import sys
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from langchain_core.documents import BaseDocumentCompressor
from langchain_core.embeddings import Embeddings
from langchain_core.runnables import Runnable

from core_lib.errors import UserError
from rag_lib.chunking import Chunker
from rag_lib.embeddings import Embedder
from rag_lib.ranking import Ranker, Ranking
from rag_lib.seams.embedder import OwnEmbedder
from rag_lib.seams.search import OwnSearch
from rag_lib.seams.splitter import OwnChunker, Splitter


def own_search(retriever: Any, reranker: Any) -> Ranking:
    retriever, reranker = _named("retriever", retriever) or Ranker(), _named("reranker", reranker)
    if isinstance(retriever, type) or not (callable(retriever) or isinstance(retriever, Runnable | Ranker)):
        raise _wrong_kind(
            "retriever", retriever, "a function from chunks and embeddings to a LangChain retriever"
        )
    if reranker is not None and not isinstance(reranker, BaseDocumentCompressor):
        raise _wrong_kind("reranker", reranker, "an instance of LangChain's BaseDocumentCompressor")
    return retriever if isinstance(retriever, Ranker) and reranker is None else OwnSearch(retriever, reranker)


def own_chunker(given: Any) -> Chunker:
    if str(given).isdecimal() and int(given):
        return Chunker(int(given))
    part = _named("chunker", given)
    if isinstance(part, type) or not isinstance(part, Chunker | Splitter):
        raise _wrong_kind(
            "chunker", part, "a number of characters, or an instance of a LangChain text splitter"
        )
    return part if isinstance(part, Chunker) else OwnChunker(splitter=part)


def own_embedder(given: Any) -> Embedder:
    part = _named("embedder", given)
    if not isinstance(part, Embeddings):
        raise _wrong_kind("embedder", part, "an instance of LangChain's Embeddings")
    return part if isinstance(part, Embedder) else OwnEmbedder(part)


def _named(setting: str, given: Any) -> Any:
    if not isinstance(given, str):
        return given
    place, _, name = given.rpartition(":")
    problem = f"TUTOR_{setting.upper()}: cannot load {given}"
    if not place or not name:
        raise UserError(f"{problem}. Write it as FILE.py:NAME or MODULE:NAME.")
    try:
        if place.endswith(".py"):
            return getattr(_module_at(Path(place).expanduser()), name)
        return pkgutil.resolve_name(given)
    except Exception as error:  # It runs someone else's code.
        said = str(error).partition("\n")[0].rstrip(".")
        raise UserError(
            f"{problem} ({type(error).__name__}: {said}). Correct the name or the code."
        ) from error


def _module_at(file: Path) -> ModuleType:
    """It runs once for all the parts that it holds, and again when it has been edited."""
    source = file.read_bytes()
    name = f"{file.stem}_{sha256(bytes(file.resolve()) + source).hexdigest()[:8]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, file.resolve())
        assert spec
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            exec(compile(source, file.resolve(), "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _wrong_kind(setting: str, part: object, wanted: str) -> UserError:
    kind = f"the class {part.__name__}" if isinstance(part, type) else f"of type {type(part).__name__}"
    return UserError(f"TUTOR_{setting.upper()} is {kind}. Give {wanted}.")
