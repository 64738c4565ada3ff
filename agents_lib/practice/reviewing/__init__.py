"""The instructor's view of every item: its key and source, how students did, and ruling on it."""
