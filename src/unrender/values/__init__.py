"""Numbers, amounts, dates and units as pages write them, and the type of a field."""
