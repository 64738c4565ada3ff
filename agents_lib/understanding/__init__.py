"""A message and the conversation's state in, typed intents out. Nothing else reads a student's English."""
