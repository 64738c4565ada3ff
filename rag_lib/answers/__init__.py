"""From the chunks that a search found to the passages that answer: lines are scored, and then joined."""
