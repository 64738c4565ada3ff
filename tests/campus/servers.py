"""A real Radicale and a real aiosmtpd, on loopback. The campus notebook uses them too."""

import asyncio
import socket
import ssl
from contextlib import contextmanager
from socketserver import ThreadingMixIn
from threading import Event, Thread
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import icalendar
import radicale
import requests
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.campus.world import parse_mail

USER, PASSWORD = "tutor", "correct horse"


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(application):
    """Serve a WSGI application, and yield its address. One that raises ConnectionError just hangs up."""
    server = make_server("127.0.0.1", 0, application, _Server, _QuietHandler)
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


class CalendarServer:
    """Radicale behind a switch: `fault` is None, "503", or "drop" to do the work and lose the reply."""

    def __init__(self, folder):
        folder.mkdir()
        (folder / "users").write_text(f"{USER}:{PASSWORD}\n")
        settings = radicale.config.load()
        accounts = {
            "type": "htpasswd",
            "htpasswd_filename": str(folder / "users"),
            "htpasswd_encryption": "plain",
        }
        storage = {"filesystem_folder": str(folder / "collections")}
        settings.update({"auth": accounts | {"delay": "0"}, "storage": storage}, "test", privileged=True)
        self._radicale = radicale.Application(settings)
        self.fault = None
        self.root = ""

    def __call__(self, environ, start_response):
        if self.fault == "503" and not environ.get("HTTP_X_OBSERVER"):
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
            start_response("503 Service Unavailable", [])
            return []
        if self.fault == "drop" and environ["REQUEST_METHOD"] == "PUT" and "HTTP_AUTHORIZATION" in environ:
            list(self._radicale(environ, lambda *_: None))
            raise ConnectionResetError
        return self._radicale(environ, start_response)

    @property
    def url(self):
        return f"{self.root}/{USER}/tutoring/"

    def request(self, method, path, body=None):
        url = f"{self.root}/{USER}/{path}"
        reply = requests.request(method, url, data=body, auth=(USER, PASSWORD), headers={"X-Observer": "1"})
        reply.raise_for_status()
        return reply.content

    def events(self, calendar="tutoring"):
        return icalendar.Calendar.from_ical(self.request("GET", f"{calendar}/")).events

    def add_event(self, uid, *lines):
        event = ["BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20270101T000000Z", *lines, "END:VEVENT"]
        body = "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", *event, "END:VCALENDAR", ""])
        self.request("PUT", f"tutoring/{uid}.ics", body)


@contextmanager
def calendar_server(folder):
    server = CalendarServer(folder / "radicale")
    with serving(server) as server.root:
        server.request("MKCALENDAR", "tutoring/")
        yield server


class MailServer:
    """`fault` is None, an SMTP reply with which to refuse, or "drop" to keep the message and hang up."""

    def __init__(self, folder):
        self.ca_file = folder / "ca.pem"
        self.port = free_port()
        self.messages = []
        self.recipients = []
        self.fault = None
        self.scanned = Event()  # While it is clear, a message gets no answer.
        self.scanned.set()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802  (aiosmtpd's name)
        await asyncio.to_thread(self.scanned.wait, 30)
        if self.fault not in (None, "drop"):
            return self.fault
        self.messages.append(parse_mail(envelope.content.replace(b"\r\n", b"\n")))
        self.recipients += envelope.rcpt_tos
        if self.fault:
            server.transport.abort()
        return "250 OK"


@contextmanager
def mail_server(folder, security="starttls", password=PASSWORD, **options):
    server, authority = MailServer(folder), trustme.CA()
    authority.cert_pem.write_to_path(server.ca_file)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    options |= {
        "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        "tls": {"ssl_context": context, "auth_require_tls": False},
        "none": {"auth_require_tls": False},
    }[security]

    def check_password(server, session, envelope, mechanism, given):
        is_right = (given.login, given.password) == (USER.encode(), password.encode())
        return AuthResult(success=is_right, handled=False)

    controller = Controller(server, "127.0.0.1", server.port, authenticator=check_password, **options)
    controller.start()
    try:
        yield server
    finally:
        controller.stop()


def service_settings(calendar, mail):
    """The settings that point a campus at these two servers."""
    return {
        "calendar": "caldav",
        "caldav_url": calendar.url,
        "caldav_username": USER,
        "caldav_password": PASSWORD,
        "mail": "smtp",
        "mail_from": "tutoring@example.edu",
        "smtp_host": "127.0.0.1",
        "smtp_port": mail.port,
        "smtp_username": USER,
        "smtp_password": PASSWORD,
        "ca_file": mail.ca_file,
    }


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
