"""What a model adds to practice: guidance that keeps the result back, and drafts for the instructor."""
