from core_lib.errors import UserError
from rag_lib.embeddings import DEFAULT_MODEL, Embedder, EndpointEmbedder, OnnxEmbedder
from tutor_app.settings import Settings, key_for


def build_embedder(settings: Settings) -> Embedder:
    if not settings.embedding_url:
        return OnnxEmbedder(settings.embedding_model or DEFAULT_MODEL)
    if not settings.embedding_model:
        raise UserError("TUTOR_EMBEDDING_URL is set without a model. Set TUTOR_EMBEDDING_MODEL too.")
    key = key_for(settings.embedding_key, settings.embedding_url)
    return EndpointEmbedder(settings.embedding_model, settings.embedding_url, key.get_secret_value())
