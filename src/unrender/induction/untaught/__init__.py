"""Candidates that need no example: labels with their values, and excerpts of a page or a record."""
