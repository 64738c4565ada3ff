"""Text to unit vectors: a local ONNX model by default, any sentence-transformers model, or an endpoint."""

from abc import abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, lru_cache
from os import cpu_count
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray
from tokenizers import Tokenizer

from core_lib.errors import MissingExtraError, UserError
from core_lib.priority import give_way

Vectors = NDArray[np.float32]
Codes = NDArray[np.uint8]
Spans = Sequence[tuple[int, int]]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Commits on the hub. A publisher's update would otherwise mix two models' vectors in one index.
REVISIONS = {
    DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
ONNX_WEIGHTS = "onnx/model_quantized.onnx"
WINDOW_TOKENS = 256
ENDPOINT_BATCH = 100  # The most that Gemini takes.
FEW_TEXTS = 8  # These are for an answer, and others will ask the same. More are for an index.
_UNRELATED = (
    "How long should rice boil?",
    "The treaty ended the war in the north.",
    "Which bus goes to the airport?",
    "A prime number has exactly two divisors.",
)


class Embedder(Embeddings):
    """A LangChain embedding model that also has a name, for the index's fingerprint, and gives arrays."""

    name: str

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""

    def encode_with_codes(self, texts: Sequence[str], spans: Sequence[Spans]) -> tuple[Vectors, list[Codes]]:
        """Also, for each text, a row for each span: the signs of what it means there, eight to a byte.

        A model that gives only whole texts' vectors gives rows of no length.
        """
        return self.encode(texts), [np.zeros((len(each), 0), np.uint8) for each in spans]

    @cached_property
    def background(self) -> float:
        """The cosine between texts that share nothing: near 0 for some models, above 0.7 for others."""
        vectors = self.encode(_UNRELATED)
        return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean().clip(0, 0.95))

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return self.encode(texts).tolist()

    def embed_query(self, text: str) -> list[float]:
        return self.encode([text])[0].tolist()


class OnnxEmbedder(Embedder):
    """A sentence-transformers model in ONNX form, from the Hugging Face hub or a folder."""

    def __init__(self, model: str = DEFAULT_MODEL, weights: str = ONNX_WEIGHTS) -> None:
        self.model, self.weights = model, weights
        self.name = f"{_with_revision(model)}/{weights}"
        self._recent_states = lru_cache(maxsize=64)(self._states)
        self._recent = lru_cache(maxsize=4096)(lambda text: _pooled(*self._recent_states(text), ())[0])

    def encode(self, texts: Sequence[str]) -> Vectors:
        if len(texts) <= FEW_TEXTS:
            return np.array(list(map(self._recent, texts)), dtype=np.float32)
        return self.encode_with_codes(texts, [()] * len(texts))[0]

    def encode_with_codes(self, texts: Sequence[str], spans: Sequence[Spans]) -> tuple[Vectors, list[Codes]]:
        # A quantised model scales by what shares its batch, so each text runs alone and has one vector.
        # That wastes nothing on padding, and a text for each core is faster than all cores on each.
        if len(texts) <= FEW_TEXTS:
            rows = [_pooled(*self._recent_states(text), own) for text, own in zip(texts, spans, strict=True)]
        else:
            _ = self._session, self.tokenizer  # Loaded before the threads race to do so.
            with ThreadPoolExecutor(cpu_count(), initializer=give_way) as cores:
                rows = list(cores.map(lambda text, own: _pooled(*self._states(text), own), texts, spans))
        return np.array([vector for vector, _ in rows], dtype=np.float32), [codes for _, codes in rows]

    def token_vectors(self, text: str) -> tuple[Vectors, list[tuple[int, int]]]:
        """One for each piece of a word, with where in the text that piece starts and ends."""
        return self._recent_states(text)

    def _states(self, text: str) -> tuple[Vectors, list[tuple[int, int]]]:
        encoding = self.tokenizer.encode(text)
        ids = np.array([encoding.ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {i.name: inputs[i.name] for i in self._session.get_inputs()})[0]
        return states[0], encoding.offsets

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(self._file("tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(WINDOW_TOKENS)
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self._file(self.weights), options, ["CPUExecutionProvider"])

    def _file(self, name: str) -> str:
        if Path(self.model).is_dir():
            return str(Path(self.model, name))
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        # The cache is asked first, so that nothing leaves the machine after the one download.
        revision = REVISIONS.get(self.model)
        if isinstance(cached := try_to_load_from_cache(self.model, name, revision=revision), str):
            return cached
        try:
            return hf_hub_download(self.model, name, revision=revision)
        except Exception as error:  # The hub's errors share no base class with its HTTP client's.
            raise UserError(
                f"Could not download {name} of {self.model} ({type(error).__name__}). "
                "Connect to huggingface.co once, or set TUTOR_EMBEDDING_MODEL to a folder that holds it."
            ) from error


class TorchEmbedder(Embedder):
    """Any sentence-transformers model, from the hub or a folder. It needs the `multilingual` extra."""

    def __init__(self, model: str = MULTILINGUAL_MODEL) -> None:
        self.model, self.name = model, _with_revision(model)
        self._recent = lru_cache(maxsize=4096)(lambda text: self._encode([text]))
        self._running = Lock()  # Its tokenizer allows one thread at a time.

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._recent(texts[0]) if len(texts) == 1 else self._encode(texts)

    def _encode(self, texts: Sequence[str]) -> Vectors:
        with self._running:
            return self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)

    @cached_property
    def _model(self) -> Any:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils.logging import disable_progress_bar
        except ImportError as error:
            raise MissingExtraError(self.model, "multilingual") from error
        disable_progress_bar()
        revision = REVISIONS.get(self.model)
        # The cache is asked first, so that nothing leaves the machine after the one download.
        with suppress(OSError):
            return _widened(SentenceTransformer(self.model, revision=revision, local_files_only=True))
        try:
            return _widened(SentenceTransformer(self.model, revision=revision))
        except (OSError, ValueError) as error:
            raise UserError(
                f"Could not load {self.model} ({type(error).__name__}). "
                "Connect to huggingface.co once, or correct TUTOR_EMBEDDING_MODEL."
            ) from error


def _with_revision(model: str) -> str:
    return f"{model}@{REVISIONS[model][:12]}" if model in REVISIONS else model


def _widened(model: Any) -> Any:
    """The multilingual model stops at 128 tokens unless told otherwise, which is half of a chunk."""
    model.max_seq_length = max(model.max_seq_length, WINDOW_TOKENS)
    return model


class EndpointEmbedder(Embedder):
    def __init__(self, model: str, base_url: str, api_key: str) -> None:
        from langchain_openai import OpenAIEmbeddings
        from pydantic import SecretStr

        self.name = f"endpoint/{model}"
        self._base_url = base_url
        # With the length check on, the client downloads a tokenizer and sends token ids.
        self._client = OpenAIEmbeddings(
            model=model,
            openai_api_base=base_url,
            openai_api_key=SecretStr(api_key),
            check_embedding_ctx_length=False,
            request_timeout=60,
        )

    def encode(self, texts: Sequence[str]) -> Vectors:
        from openai import OpenAIError

        try:
            return unit(np.array(self._client.embed_documents(list(texts), ENDPOINT_BATCH), dtype=np.float32))
        except OpenAIError as error:
            raise UserError(
                f"The embedding endpoint {self._base_url} failed ({type(error).__name__}). "
                "Start it, or correct TUTOR_EMBEDDING_URL."
            ) from error


def _pooled(states: Vectors, offsets: Spans, spans: Spans) -> tuple[Vectors, Codes]:
    """The first token and the last only mark the ends of the text."""
    first, last = np.searchsorted(
        [start for start, _ in offsets[1:-1]], np.array(spans, dtype=np.intp).reshape(-1, 2)
    ).T
    totals = np.cumsum(states, axis=0) if spans else states
    return unit(states.mean(axis=0)), np.packbits(totals[last] > totals[first], axis=1)


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)
