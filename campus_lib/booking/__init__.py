"""Tutoring slots and their bookings. The database owns both."""
