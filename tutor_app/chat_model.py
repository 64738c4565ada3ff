from agents_lib.model import PROMPTS, Model
from tutor_app.settings import Settings, key_for


def build_model(settings: Settings) -> Model | None:
    if not settings.model:
        return None
    from langchain_openai import ChatOpenAI

    chat = ChatOpenAI(
        model=settings.model,
        base_url=settings.model_url,
        api_key=key_for(settings.model_key, settings.model_url),
        timeout=settings.model_timeout,
        max_retries=1,
        max_completion_tokens=settings.model_max_tokens,
        stream_usage=True,
        use_responses_api=False,
        extra_body=settings.model_options or None,
    )
    return Model(chat, settings.prompts or PROMPTS)
