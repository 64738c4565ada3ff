"""The clients by which the tutor reaches specialists and tools that another server runs."""
