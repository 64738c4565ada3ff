"""The tutor is killed at seeded points of its work, and what it had confirmed is then looked for."""
