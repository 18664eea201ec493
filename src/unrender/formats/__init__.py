"""Records as files: examples are read, results are written."""

from unrender.formats.output import FORMATS, Output, Row, Target

__all__ = ["FORMATS", "Output", "Row", "Target"]
