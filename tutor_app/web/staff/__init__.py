"""An instructor's pages."""
