from agents_lib.model import PROMPTS, Model
from tutor_app.settings import Settings, key_for

NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}


def build_model(settings: Settings) -> Model | None:
    if not settings.model:
        return None
    from tutor_app.compatible_chat import CompatibleChat

    chat = CompatibleChat(
        model=settings.model,
        base_url=settings.model_url,
        api_key=key_for(settings.model_key, settings.model_url),
        timeout=settings.model_timeout,
        max_retries=1,
        max_completion_tokens=settings.model_max_tokens,
        stream_usage=True,
        wishes=NO_THINKING if settings.model_thinking == "off" else {},
        extra_body=settings.model_options or None,
    )
    return Model(
        chat,
        settings.prompts or PROMPTS,
        shows_thinking=settings.model_thinking == "show",
        deadline=settings.model_timeout,
        passage_tokens=settings.model_passage_tokens,
        searches=settings.model_searches,
        sees_images=settings.model_images,
    )
