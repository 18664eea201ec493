"""What records mean: the types of their values, which fields of two sites are one, and questions over them."""
