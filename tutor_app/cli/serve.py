"""`tutor serve`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from core_lib.errors import MissingExtraError
from tutor_app.cli.common import open_home

app = typer.Typer()

DEFAULT_PORT = 8000
EXTRA = ("a2a", "fastapi", "mcp", "sse_starlette", "streamlit", "uvicorn", "websockets")


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes that answer; one a core.")] = 1,
    sample: Annotated[
        bool, typer.Option("--sample", help="On an empty home, load the sample course and print links.")
    ] = False,
) -> None:
    """Serve the web app, the API, MCP and A2A on one port."""
    if not all(map(find_spec, EXTRA)):
        raise MissingExtraError("Serving", "serve")
    from core_lib.identity import OPERATOR
    from tutor_app.access.first_teacher import first_link
    from tutor_app.access.links import new_link
    from tutor_app.server import launch
    from tutor_app.server.sample import load_sample

    home = open_home()
    with launch.listen(host, port) as listener:
        url = (home.settings.public_url or launch.local_url(listener)).rstrip("/")
        greeting = [f"The tutor is at {url}", ""]
        for person in load_sample(home) if sample else []:
            who = "a student:    " if person.role == "student" else "an instructor:"
            greeting.append(f"Sign in as {who} {new_link(home, url, person)}")
        if link := first_link(home, url):
            greeting.append(f"Sign in as the first instructor, and set up your course there: {link}")
        elsewhere = "" if home.settings.public_url or url.endswith(f":{DEFAULT_PORT}") else f" --url {url}"
        greeting.append(f"For a sign-in link: tutor token --student ID --link{elsewhere}")
        if len(teachers := home.campus.records.teachers(OPERATOR)) == 1:
            greeting.append(
                f"For {teachers[0].name}'s: tutor token --staff {teachers[0].id} --link{elsewhere}"
            )
        greeting.append("Ctrl-C stops it.")
        launch.serve(home, listener, url, workers, lambda: print("\n".join(greeting), flush=True))
