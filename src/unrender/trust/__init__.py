"""Keeping a template honest: explaining its values, noticing drift, repairing it, and exporting its rules."""
