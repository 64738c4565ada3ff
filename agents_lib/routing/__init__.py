"""Which specialists a message is for: rules for the unmistakable, a classifier, and a model if unsure."""
