"""Sets problems from the course's sheets, the instructor's bank and its definitions, and gives hints."""
