"""Uploads and re-scans, which run in the background of a server."""
