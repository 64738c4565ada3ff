"""Deadlines, grading and policies, in the syllabus's own words."""
