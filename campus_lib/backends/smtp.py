import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from pathlib import Path
from typing import Literal

from campus_lib.backends.ports import TIMEOUT_SECONDS, DeliveryError, NeedsPersonError, UncertainError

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
            raise kind(f"The mail server answered {error.smtp_code} {error.smtp_error!r}.") from error
        except (smtplib.SMTPNotSupportedError, ssl.SSLCertVerificationError) as error:
            raise NeedsPersonError(f"The mail server cannot be used safely: {error}") from error
        except OSError as error:
            raise DeliveryError(f"The mail server could not be reached: {error}") from error

    def _connect(self) -> smtplib.SMTP:
        port = self.port or PORTS[self.security]
        if self.security == "tls":
            return smtplib.SMTP_SSL(self.host, port, timeout=TIMEOUT_SECONDS, context=self._trust())
        return smtplib.SMTP(self.host, port, timeout=TIMEOUT_SECONDS)

    def _sign_in(self, server: smtplib.SMTP) -> None:
        if self.security == "starttls":
            server.starttls(context=self._trust())
        server.ehlo_or_helo_if_needed()
        if self.username:
            server.login(self.username, self.password)

    def _trust(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.ca_file)


def _hand_over(server: smtplib.SMTP, message: EmailMessage) -> None:
    """Step by step, because only a connection lost in the last step leaves the outcome unknown."""
    for command, header in ((server.mail, "From"), (server.rcpt, "To")):
        code, reply = command(message[header].addresses[0].addr_spec)
        if code >= 400:
            raise smtplib.SMTPResponseException(code, reply)
    try:
        code, reply = server.data(message.as_bytes(policy=message.policy.clone(linesep="\r\n")))
    except smtplib.SMTPServerDisconnected as error:
        raise UncertainError("The mail server took the message and did not answer.") from error
    if code != 250:
        raise smtplib.SMTPResponseException(code, reply)
