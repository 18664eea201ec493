"""One question across the records of several sites."""
