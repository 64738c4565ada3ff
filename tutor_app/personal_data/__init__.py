"""What is held about a person, a course or a conversation: finding all of it, exporting it, deleting it."""
