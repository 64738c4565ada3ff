import typer

from eval.conversations.playing import main

typer.run(main)
