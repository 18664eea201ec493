"""Markup that a page sends folded away, for a script to show later: in a comment or a template."""

import re
from collections.abc import Iterator
from typing import Any

from unrender.page.data import json_script, looks_like_data
from unrender.page.tree import Element, Node, compile_xpath, parse_fragment

_TEMPLATES = 'template, script[type*="html"], script[type*="template"]'

has_markup = re.compile(r"</[a-zA-Z]|<(?:br|img)\b").search


def folded_in(scope: Node) -> Iterator[tuple[Node, Element, str]]:
    """Each comment and template that holds markup, with the element that it stands in and that markup."""
    comments: Any = compile_xpath(".//comment()")(scope)
    for node in (*comments, *scope.select(_TEMPLATES)):
        if type(holder := node.parent) is Element and has_markup(markup := _markup_of(node)):
            yield node, holder, markup


def _markup_of(node: Any) -> str:
    if type(node) is not Element:
        if looks_like_data(node.data):
            return json_script(node.data)
        return "" if node.data.startswith("[if ") else str(node.data)  # that one is for old browsers
    return node.inner_html if node.tag == "template" else node.text


def unfold(tree: Node, css: str) -> None:
    """Put the folded markup that stands right in the matches of `css` in its place."""
    holders = set(tree.select(css))
    for node, holder, markup in list(folded_in(tree)):
        if holder in holders:
            # A template's content may be anything, even rows with no table.
            content = parse_fragment(markup, "template")
            is_bare_row = holder.closest("table") is None and content.select_one(":scope > tr") is not None
            node.replace_with(*([Element("table", None, list(content.children))] if is_bare_row else content.children))
