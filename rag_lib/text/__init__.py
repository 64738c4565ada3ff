"""Text as words, symbols, sentences and lines, whatever file it came from."""
