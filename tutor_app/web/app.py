"""The Streamlit application, configured so that it asks nothing of any other host."""

import logging

import httpx
import streamlit as st
from streamlit import config

from rag_lib.ingest.intake import MAX_FILE_MB
from tutor_app.web import shell
from tutor_app.web.client import Api, ApiError
from tutor_app.web.visit import show_failure

OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "runner.postScriptGC": False,  # A full collection after every click costs more than the click.
    "server.address": "127.0.0.1",
    "server.baseUrlPath": "app",
    "server.enableAgentApi": False,
    # The guard checks each request's origin. Streamlit's own check would look up this machine's public
    # address, and its cookie would clash with that of another tutor on this host.
    "server.enableCORS": False,
    "server.enableXsrfProtection": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MAX_FILE_MB,
    "theme.baseRadius": "0.6rem",
    "theme.font": "system-ui, sans-serif",
    "theme.headingFontSizes": ["1.9rem", "1.35rem", "1.15rem", "1rem", "1rem", "1rem"],
    "theme.light.primaryColor": "#2456c4",
    "theme.light.secondaryBackgroundColor": "#f2f4f8",
    "theme.dark.primaryColor": "#4f7fe8",
}


def create_web_app(api_url: str) -> st.App:
    config.get_config_options(force_reparse=True, options_from_flags=OPTIONS)
    logging.getLogger("streamlit.error_util").addFilter(_is_unexpected)
    http = httpx.Client(
        base_url=api_url,
        timeout=httpx.Timeout(120),
        limits=httpx.Limits(max_connections=None),  # One slow answer must not keep another waiting.
        trust_env=False,
    )

    def main() -> None:
        shell.draw(Api(http, st.context.headers.get("Authorization", "")))

    return st.App(main, on_script_error=show_failure)


def _is_unexpected(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], ApiError))
