"""Revision handouts: the course's own key statements, each with its page, as PDF and DOCX."""
