"""From one address to the pages of its template: politely, on one site, and within a budget."""

DEPTH = 5
MAX_PAGES = 50
DELAY = 1.0
TIMEOUT = 30.0
