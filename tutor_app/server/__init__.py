"""`tutor serve`: every front on one port."""
