"""The units in which the records of a list stand."""
