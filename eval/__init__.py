"""Question sets, metrics, baselines, experiments and benchmarks. Not part of the wheel."""
