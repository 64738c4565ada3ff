"""Backup, restore and the move between databases: one copy, to or from an embedded home in a zip file."""
