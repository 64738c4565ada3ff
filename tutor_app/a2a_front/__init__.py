"""The tutor, and each of its specialists, as agents of the Agent2Agent protocol."""
