from __future__ import annotations

import logging
import sys
import warnings
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from core_lib.errors import MissingExtraError, UserError
from tutor_app.cli.chat import typed_lines
from tutor_app.cli.common import open_home
from tutor_app.cli.conversation import show

if TYPE_CHECKING:
    from tutor_app.home import Home

app = typer.Typer()


@app.command()
def desk(
    message: Annotated[str | None, typer.Argument(help="One message. Leave it out to keep talking.")] = None,
    session: Annotated[str, typer.Option(help="The conversation to take up, or to start.")] = "main",
    steps: Annotated[bool, typer.Option("--steps", help="Show each delegation and tool call.")] = False,
    web: Annotated[bool, typer.Option("--web", help="Serve ADK's web page instead.")] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The web page's port.")] = 8001,
) -> None:
    """Talk to the front desk, a team of ADK agents in front of a running `tutor serve`.

    It needs TUTOR_TOKEN, and a TUTOR_MODEL that calls tools. TUTOR_SERVER_URL says where the server is.
    """
    if not (find_spec("google") and find_spec("google.adk")):
        raise MissingExtraError("The desk", "adk")
    import asyncio

    warnings.filterwarnings("ignore", r"\[EXPERIMENTAL\]")
    home = open_home()
    from tutor_app.desk.readiness import ready_owner

    owner = ready_owner(home)
    if web:
        import uvicorn

        from tutor_app.async_database import server_loop
        from tutor_app.desk.web import HOST, web_app

        print(f"The desk of {owner.id}: http://{HOST}:{port}/dev-ui/?app=desk&userId={owner.key}", flush=True)
        uvicorn.run(
            web_app(home, port), host=HOST, port=port, loop=server_loop(home.engine), log_level="warning"
        )
        return
    logging.getLogger("google_adk").setLevel(logging.CRITICAL)  # A failure is told in one line instead.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # psycopg refuses Windows's own.
        if message is not None:
            runner.run(_turn(home, session, message, steps))
            return
        for line in typed_lines():
            try:
                runner.run(_turn(home, session, line, steps))
            except UserError as mistake:
                print(mistake, file=sys.stderr)


async def _turn(home: Home, session: str, message: str, show_steps: bool) -> None:
    from tutor_app.desk.conversation import open_desk
    from tutor_app.desk.events import spoken, steps

    async with open_desk(home, session) as conversation:
        async for event in conversation.say(message):
            for step in steps(event) if show_steps else ():
                print(f"  {step}", file=sys.stderr)
            if text := spoken(event):
                show(text)
