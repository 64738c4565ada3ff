"""Signing in to Google, and calling it. Only the files named here are used: never default credentials."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import httplib2
import requests
from google.auth.exceptions import RefreshError, TransportError
from google.auth.transport.requests import Request
from google.oauth2 import service_account
from google.oauth2.credentials import Credentials
from google_auth_oauthlib.flow import InstalledAppFlow
from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.errors import HttpError
from oauthlib.oauth2 import OAuth2Error

from campus_lib.backends.ports import TIMEOUT_SECONDS, DeliveryError, NeedsPersonError
from campus_lib.backends.private_files import write_private
from core_lib.errors import UserError

CALENDAR_SCOPE = "https://www.googleapis.com/auth/calendar.events"
GMAIL_SCOPE = "https://www.googleapis.com/auth/gmail.send"
SIGN_IN_AGAIN = "Run `tutor google sign-in`. It lasts only seven days while the OAuth app is in Testing."
RATE_LIMITS = (b"ratelimitexceeded", b"quotaexceeded", b"dailylimitexceeded")


def sign_in(client_file: Path, token_file: Path, scopes: list[str], *, port: int = 0) -> None:
    """Ask for consent in a browser, once, and keep the refresh token where only its owner can read it."""
    try:
        flow = InstalledAppFlow.from_client_secrets_file(str(client_file), scopes)
    except (OSError, ValueError) as error:
        raise UserError(
            f"{client_file} is not an OAuth client file. Download one for a desktop app."
        ) from error
    try:
        granted = flow.run_local_server(host="127.0.0.1", port=port, prompt="consent")
    except (OAuth2Error, Warning) as error:  # oauthlib raises a Warning when fewer scopes were granted.
        raise UserError(f"Google did not grant access ({error}). Sign in again and allow it all.") from error
    kept = {
        name: getattr(granted, name) for name in ("refresh_token", "token_uri", "client_id", "client_secret")
    }
    write_private(token_file, json.dumps(kept).encode())


class _Transport:
    """Stands in for httplib2, which repeats a request whose reply is lost and would send mail twice."""

    def __init__(self, session: requests.Session, token: str) -> None:
        self._session = session
        self._authorization = {"authorization": f"Bearer {token}"}

    def request(self, uri: str, method: str, body: Any, headers: dict) -> tuple[httplib2.Response, bytes]:
        headers = headers | self._authorization
        reply = self._session.request(method, uri, data=body, headers=headers, timeout=TIMEOUT_SECONDS)
        return httplib2.Response({**reply.headers, "status": reply.status_code}), reply.content


class GoogleAccount:
    """A signed-in person, or a service account, which may act for `subject` by domain-wide delegation.

    `root_url` replaces Google's address, for a server that stands in for it.
    """

    def __init__(
        self,
        credentials_file: Path,
        scopes: list[str],
        *,
        is_service_account: bool = False,
        subject: str | None = None,
        root_url: str | None = None,
    ) -> None:
        self._file = credentials_file
        self._scopes = scopes
        self._is_service_account = is_service_account
        self._subject = subject
        self._root_url = root_url
        self._loaded: tuple[bytes, Any] | None = None
        self.can_invite = not is_service_account or subject is not None

    @contextmanager
    def service(self, name: str, version: str) -> Iterator[Any]:
        """The API's client, for one thread. Its failures come out as the outbox's."""
        session = requests.Session()
        try:
            transport = _Transport(session, self._access_token(session))
            document = _discovery_document(name, version)
            rooted = json.loads(document) | ({"rootUrl": self._root_url} if self._root_url else {})
            yield build_from_document(rooted, http=transport)
        except RefreshError as error:
            if error.retryable:
                raise DeliveryError(f"Google could not renew the sign-in: {error.args[0]}") from error
            remedy = "Check the service account." if self._is_service_account else SIGN_IN_AGAIN
            raise NeedsPersonError(f"Google refused the sign-in ({error.args[0]}). {remedy}") from error
        except HttpError as error:
            if error.status_code == 401:
                self._loaded = None  # The next attempt starts with a new access token.
            kind = DeliveryError if _may_pass(error) else NeedsPersonError
            raise kind(f"Google answered {error.status_code}: {error.reason}") from error
        except (requests.RequestException, TransportError) as error:
            raise DeliveryError(f"Google could not be reached: {error}") from error
        finally:
            session.close()

    def _access_token(self, session: requests.Session) -> str:
        """The file is read each time, so a running server notices a new sign-in."""
        try:
            content, loaded = self._file.read_bytes(), self._loaded
            if loaded is None or loaded[0] != content:
                loaded = self._loaded = content, self._credentials(json.loads(content))
        except (OSError, ValueError, TypeError) as error:
            remedy = "Check the key file." if self._is_service_account else "Run `tutor google sign-in`."
            raise NeedsPersonError(
                f"There is no usable Google sign-in in {self._file.name}. {remedy}"
            ) from error
        credentials = loaded[1]
        if not credentials.valid:
            credentials.refresh(partial(Request(session), timeout=TIMEOUT_SECONDS))
        return credentials.token

    def _credentials(self, stored: dict[str, Any]) -> Any:
        if self._is_service_account:
            return service_account.Credentials.from_service_account_info(
                stored, scopes=self._scopes, subject=self._subject
            )
        return Credentials(None, **stored)


def _may_pass(error: HttpError) -> bool:
    rate_limited = error.status_code == 403 and any(word in error.content.lower() for word in RATE_LIMITS)
    return rate_limited or error.status_code in (401, 408, 409, 412, 429) or error.status_code >= 500


@cache
def _discovery_document(name: str, version: str) -> str:
    return get_static_doc(name, version)  # The copy inside the client library: nothing is fetched.
