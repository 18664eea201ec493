"""From one address to the pages of its template: politely, on one site, and within a budget."""

DEPTH = 5
MAX_PAGES = 50
"""The budget of a search, which has no end of its own."""
MAX_LIST_PAGES = 10_000
"""The ceiling for a list with its items."""
DELAY = 1.0
TIMEOUT = 30.0
