from shlex import quote

import typer

from tutor_app.cli.common import open_home
from tutor_app.cli.conversation import show
from tutor_app.sample import SAMPLE_COURSE, SAMPLE_NAME

app = typer.Typer()

QUESTIONS = [
    "What is convolution?",
    "Why does aliasing happen?",
    "Give me an exercise on the z-transform",
    "What happens if I hand in an assignment late?",
    "Explain photosynthesis",
]


@app.command()
def demo() -> None:
    """Index the sample course and ask it a few questions."""
    from core_lib.identity import GUEST
    from tutor_app.cli.courses import summary
    from tutor_app.home import Home

    home, prefix = open_home(), ""
    if set(home.library.course_names()) - {SAMPLE_NAME}:
        # Beside a user's own course it would make their scripts need `--course`.
        apart = {"home": home.path / "demo", "database_url": None, "chroma_url": None}
        home = Home(home.settings.model_copy(update=apart), show_progress=home.show_progress)
        prefix = f"TUTOR_HOME={quote(str(home.path))} "
    home.library.ingest(SAMPLE_COURSE, SAMPLE_NAME, home.show_progress)
    print(summary(SAMPLE_NAME, home.library.files(SAMPLE_NAME)))
    for question in QUESTIONS:
        print(f"\n\n>>> {question}\n")
        show(home.tutor.ask(question, GUEST, SAMPLE_NAME).answer, typeset=True)
    print(f"\n\nAsk your own: {prefix}tutor chat")
