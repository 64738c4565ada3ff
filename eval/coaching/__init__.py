"""What a model adds to practice, measured: `python -m eval.coaching --help`."""
