"""The outbox: what the database owes to calendars and inboxes, and how it gets there."""
