"""From bytes to a tree, and what a reader sees in it: text, blocks, terms and table grids."""

from unrender.page.source import Page, PageLike

__all__ = ["Page", "PageLike"]
