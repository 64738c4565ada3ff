"""Fits the weights that the packages ship as data files. No test question is read."""
