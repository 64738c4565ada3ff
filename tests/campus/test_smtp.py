"""Mail servers as campuses run them, played by aiosmtpd."""

import ssl
import threading

import pytest

from campus_lib.backends import smtp
from campus_lib.backends.smtp import SmtpMailer
from campus_lib.backends.tls import trust
from campus_lib.delivery import outbox
from tests.campus.servers import PASSWORD, USER, mail_server
from tests.campus.world import ADA, OKAFOR, at, offer
from tutor_app.campus_settings import CampusSettings
from tutor_app.campus_wiring import build_mailer


def mailer_for(server, password=PASSWORD):
    return SmtpMailer("127.0.0.1", server.port, "starttls", USER, password, server.ca_file)


@pytest.mark.parametrize(
    ("given", "security"),
    [
        ({"smtp_port": 465}, "tls"),
        ({}, "starttls"),
        ({"smtp_port": 465, "smtp_security": "starttls"}, "starttls"),
    ],
)
def test_port_465_means_tls_from_the_start(tmp_path, given, security):
    settings = CampusSettings(mail="smtp", mail_from="a@example.edu", smtp_host="127.0.0.1", **given)
    assert build_mailer(settings, tmp_path).security == security


def test_a_campuss_own_authority_is_trusted_beside_the_public_ones(tmp_path):
    with mail_server(tmp_path) as server:
        assert len(trust(server.ca_file).get_ca_certs()) == len(trust(None).get_ca_certs()) + 1 > 50
    assert trust(None).verify_mode == ssl.CERT_REQUIRED


@pytest.mark.parametrize("lacking", ["PLAIN", "LOGIN"])
def test_a_password_may_have_any_character(campus, open_campus, tmp_path, lacking):
    with mail_server(tmp_path, password="pässwörd€", auth_exclude_mechanism=[lacking]) as server:
        right, wrong = (
            open_campus(mailer=mailer_for(server, password)).post.send(ADA, ADA, "Hello", "Hello")
            for password in ("pässwörd€", "pässwörd")
        )
    assert (right.state, wrong.state, "535" in wrong.error) == ("sent", "failed", True)


def test_a_server_may_scan_a_message_for_long_and_the_student_is_not_kept(
    campus, open_campus, tmp_path, monkeypatch
):
    monkeypatch.setattr(smtp, "TIMEOUT_SECONDS", 1.5)
    monkeypatch.setattr(outbox, "PATIENCE_SECONDS", 2)
    with mail_server(tmp_path) as server:
        linked = open_campus(mailer=mailer_for(server))
        server.scanned.clear()
        receipt = linked.bookings.book(ADA, offer(linked, at(18, 14)), mail=True)
        server.scanned.set()
        for courier in threading.enumerate():
            if courier.name.startswith("courier"):
                courier.join()
    assert receipt.mail == "sending"
    assert (linked.outbox.entries(OKAFOR, unfinished=True), len(server.messages)) == ([], 1)
