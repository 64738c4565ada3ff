"""What the desk needs, checked before ADK is loaded."""

import httpx

from core_lib.errors import UserError
from core_lib.identity import Caller
from tutor_app.home import Home
from tutor_app.settings import Settings


def token_and_model(settings: Settings) -> tuple[str, str]:
    if not settings.token:
        raise UserError("The desk needs a credential. Set TUTOR_TOKEN to one from `tutor token`.")
    if not settings.model:
        raise UserError("The desk needs a model that calls tools. Set TUTOR_MODEL and TUTOR_MODEL_URL.")
    return settings.token.get_secret_value(), settings.model


def ready_owner(home: Home) -> Caller:
    """Whose desk it is. ADK would carry on without the tools of a server that is down, so that is refused."""
    token, _ = token_and_model(home.settings)
    owner, url = home.credentials.authenticate(token), home.settings.server_url.rstrip("/")
    try:
        httpx.get(f"{url}/health", trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        raise UserError(
            f"No tutor answers at {url}. Start `tutor serve`, or set TUTOR_SERVER_URL."
        ) from error
    return owner
