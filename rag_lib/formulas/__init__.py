"""LaTeX for a PDF's formulas from outside the PDF: its source, or a model. Both are checked against the print."""
