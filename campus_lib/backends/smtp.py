import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from pathlib import Path
from typing import Literal

from campus_lib.backends.ports import (
    ACCEPTANCE_SECONDS,
    TIMEOUT_SECONDS,
    DeliveryError,
    NeedsPersonError,
    UncertainError,
)
from campus_lib.backends.tls import trust

Security = Literal["starttls", "tls", "none"]
PORTS = {"starttls": 587, "tls": 465, "none": 25}


@dataclass
class SmtpMailer:
    """Sends over TLS with a verified certificate, and never falls back to plain text."""

    host: str
    port: int | None = None
    security: Security = "starttls"
    username: str | None = None
    password: str = field(default="", repr=False)
    ca_file: Path | None = None
    is_local: bool = field(default=False, init=False)

    def send(self, message: EmailMessage) -> None:
        with self.session() as server:
            _hand_over(server, message)

    @contextmanager
    def session(self) -> Iterator[smtplib.SMTP]:
        """Connected and signed in."""
        try:
            with closing(self._connect()) as server:
                self._sign_in(server)
                yield server
                with suppress(OSError):  # The message is accepted, whatever becomes of the goodbye.
                    server.quit()
        except smtplib.SMTPResponseException as error:
            kind = NeedsPersonError if error.smtp_code >= 500 else DeliveryError
            said = error.smtp_error
            said = said.decode(errors="replace") if isinstance(said, bytes) else said
            raise kind(f"The mail server answered {error.smtp_code} {said}") from error
        except (smtplib.SMTPNotSupportedError, ssl.SSLCertVerificationError) as error:
            raise NeedsPersonError(f"The mail server cannot be used safely: {error}") from error
        except OSError as error:
            raise DeliveryError(f"The mail server could not be reached: {error}") from error

    def _connect(self) -> smtplib.SMTP:
        port = self.port or PORTS[self.security]
        if self.security == "tls":
            return smtplib.SMTP_SSL(self.host, port, timeout=TIMEOUT_SECONDS, context=trust(self.ca_file))
        return smtplib.SMTP(self.host, port, timeout=TIMEOUT_SECONDS)

    def _sign_in(self, server: smtplib.SMTP) -> None:
        if self.security == "starttls":
            server.starttls(context=trust(self.ca_file))
        server.ehlo_or_helo_if_needed()
        if self.username:
            log_in = smtplib.SMTP.login if (self.username + self.password).isascii() else _log_in_with_utf8
            log_in(server, self.username, self.password)


def _log_in_with_utf8(server: smtplib.SMTP, username: str, password: str) -> None:
    """RFC 4616 allows any character, and smtplib only ASCII."""
    is_plain = "PLAIN" in server.esmtp_features.get("auth", "").upper()
    code, reply = server.docmd("AUTH", "PLAIN" if is_plain else "LOGIN")
    for answer in [f"\0{username}\0{password}"] if is_plain else [username, password]:
        if code == 334:
            code, reply = server.docmd(b64encode(answer.encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _hand_over(server: smtplib.SMTP, message: EmailMessage) -> None:
    """Step by step, because only a connection lost in the last step leaves the outcome unknown."""
    for command, header in ((server.mail, "From"), (server.rcpt, "To")):
        code, reply = command(message[header].addresses[0].addr_spec)
        if code >= 400:
            raise smtplib.SMTPResponseException(code, reply)
    assert server.sock
    server.sock.settimeout(ACCEPTANCE_SECONDS)
    try:
        code, reply = server.data(message.as_bytes(policy=message.policy.clone(linesep="\r\n")))
    except smtplib.SMTPServerDisconnected as error:
        raise UncertainError("The mail server took the message and did not answer.") from error
    server.sock.settimeout(TIMEOUT_SECONDS)
    if code != 250:
        raise smtplib.SMTPResponseException(code, reply)
