"""Running rules on a page: finding elements, reading their texts, cutting values and filling fields."""
