"""Records as files: examples are read, results are written."""

from unrender.formats.destination import Row
from unrender.formats.output import FORMATS, Output

__all__ = ["FORMATS", "Output", "Row"]
