"""One model of a series, made by aligning its pages: what is fixed, what varies, what repeats."""

from unrender.layout.series import UNKNOWN, AlignedPage, Layout

__all__ = ["UNKNOWN", "AlignedPage", "Layout"]
