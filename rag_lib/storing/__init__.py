"""What is kept of a course: its files, their history, its chunks and their vectors."""
