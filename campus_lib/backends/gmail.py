from base64 import urlsafe_b64encode
from email.message import EmailMessage

import requests
from urllib3.exceptions import MaxRetryError

from campus_lib.backends.google_account import GoogleAccount
from campus_lib.backends.ports import UncertainError


class Gmail:
    is_local = False

    def __init__(self, account: GoogleAccount) -> None:
        self._account = account

    def send(self, message: EmailMessage) -> None:
        raw = urlsafe_b64encode(message.as_bytes()).decode()
        with self._account.service("gmail", "v1") as service:
            try:
                service.users().messages().send(userId="me", body={"raw": raw}).execute()
            except requests.RequestException as error:
                if error.args and isinstance(error.args[0], MaxRetryError):  # It never connected.
                    raise
                raise UncertainError("Gmail was given the message and did not answer.") from error
