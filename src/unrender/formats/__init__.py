"""Records as files: examples are read, results are written."""

from unrender.formats.destination import Row
from unrender.formats.output import FORMATS, ResultWriter

__all__ = ["FORMATS", "ResultWriter", "Row"]
