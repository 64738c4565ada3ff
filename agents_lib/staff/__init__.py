"""The specialist for what only staff can settle."""
