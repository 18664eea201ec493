"""Parsing a page only as far as its record needs, with proof that the rest would change nothing."""
