"""Sets problems from the course's sheets, the instructor's bank and its notes, and gives hints."""
