"""Ways to answer from passages, and how their answers are scored, checked and judged."""
