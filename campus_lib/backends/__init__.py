"""The calendars and mail services that mirror the database."""
