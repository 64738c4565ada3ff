from pathlib import Path

from core_lib.errors import UserError
from rag_lib.embeddings import (
    DEFAULT_MODEL,
    MULTILINGUAL_MODEL,
    ONNX_WEIGHTS,
    Embedder,
    EndpointEmbedder,
    OnnxEmbedder,
    TorchEmbedder,
)
from tutor_app.settings import Settings, key_for

_ONNX_PUBLISHERS = ("Xenova/", "onnx-community/")


def build_embedder(settings: Settings) -> Embedder:
    if not settings.embedding_url:
        return local_embedder(settings.embedding_model or DEFAULT_MODEL)
    if not settings.embedding_model:
        raise UserError("TUTOR_EMBEDDING_URL is set without a model. Set TUTOR_EMBEDDING_MODEL too.")
    key = key_for(settings.embedding_key, settings.embedding_url)
    return EndpointEmbedder(settings.embedding_model, settings.embedding_url, key.get_secret_value())


def local_embedder(model: str) -> Embedder:
    """`model` is "multilingual", a name on the Hugging Face hub, or a folder."""
    if model.casefold() in ("multilingual", MULTILINGUAL_MODEL.split("/")[1].casefold()):
        return TorchEmbedder(MULTILINGUAL_MODEL)
    is_onnx = model.startswith(_ONNX_PUBLISHERS) or Path(model, ONNX_WEIGHTS).is_file()
    return OnnxEmbedder(model) if is_onnx else TorchEmbedder(model)
