"""What an embedding endpoint and a Chroma server take in one request."""

from base64 import b64encode
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np

from rag_lib.embeddings import DEFAULT_MODEL, REVISIONS, EndpointEmbedder, OnnxEmbedder
from rag_lib.storing.vectors import ChunkVectors
from tests.endpoint import Endpoint


def test_an_embedding_endpoint_gets_no_more_texts_at_once_than_gemini_takes():
    with Endpoint() as endpoint:
        vectors = EndpointEmbedder("words", endpoint.url, "none").encode([f"tide {n}" for n in range(250)])
    assert len(vectors) == 250
    assert max(len(request["input"]) for request in endpoint.requests) <= 100


def test_a_large_models_vectors_go_to_chroma_in_requests_that_a_server_takes():
    """A real server refuses over 40 MB, and takes half a minute to index these."""
    requests = []
    collection = SimpleNamespace(upsert=lambda embeddings, **_: requests.append(np.array(embeddings)))
    ChunkVectors(collection, nullcontext).add({"edition": np.ones((2000, 4096), np.float32)})
    assert sum(map(len, requests)) == 2000
    assert max(len(b64encode(request.tobytes())) for request in requests) < 20 * 2**20


def test_another_revision_of_the_embedder_is_another_embedder(monkeypatch):
    pinned = OnnxEmbedder().name
    monkeypatch.setitem(REVISIONS, DEFAULT_MODEL, "0" * 40)
    assert OnnxEmbedder().name != pinned
