"""Whether a page fits its template, and what can still be read where its markup has changed."""
