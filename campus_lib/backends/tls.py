import ssl
from pathlib import Path

import certifi


def trust(ca_file: Path | None) -> ssl.SSLContext:
    """The public authorities and a campus's own: its mail may be hosted while its calendar is not."""
    context = ssl.create_default_context()
    for authorities in filter(None, [certifi.where(), ca_file]):  # Python on macOS has none of its own.
        context.load_verify_locations(authorities)
    return context
