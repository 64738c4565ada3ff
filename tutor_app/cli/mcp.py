from importlib.util import find_spec

import typer

from core_lib.errors import MissingExtraError
from tutor_app.cli.common import open_home

app = typer.Typer()


@app.command()
def mcp() -> None:
    """Serve the tools to a desktop MCP client, over standard input and output.

    They act as the owner of the token in TUTOR_TOKEN. With none, as a guest, who may only search the course.
    """
    if not find_spec("mcp"):
        raise MissingExtraError("MCP", "serve")
    from core_lib.identity import GUEST, Caller
    from tutor_app.access.gate import Gate
    from tutor_app.mcp_front.server import build_server

    gate = Gate(open_home())
    token = gate.home.settings.token

    def identify(_: object = None) -> Caller:
        """Asked on every call, so that revoking the token takes effect at once."""
        return gate.authenticate(token.get_secret_value()) if token else GUEST

    identify()
    build_server(gate, identify).run("stdio")
