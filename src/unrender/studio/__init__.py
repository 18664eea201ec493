"""The studio: a local web page on which fields are taught by pointing at them."""
