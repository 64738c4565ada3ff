"""Greetings, farewells and thanks, the student's name and preferences, and what is not about the course."""
