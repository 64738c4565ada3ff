"""Every handoff, step, tool call and model call of a turn, with its time and tokens."""
