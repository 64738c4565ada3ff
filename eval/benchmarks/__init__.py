"""Speed, memory and load, measured through the real program. `python -m eval.benchmarks --help`."""
