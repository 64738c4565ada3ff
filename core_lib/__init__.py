"""What every library shares: the error a user can mend, the clock and the database."""
