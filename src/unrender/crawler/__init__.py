"""From one address to the pages of its template: politely, on one site, and within a budget."""
