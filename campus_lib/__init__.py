"""Records, tutoring slots, calendars and mail. Start at `campus_lib.campus.Campus`."""
