"""Where the values of examples stand on their pages."""
