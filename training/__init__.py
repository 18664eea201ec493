"""Fits the judges on labelled sites, and scores them on sites left out. It is no part of the wheel."""
