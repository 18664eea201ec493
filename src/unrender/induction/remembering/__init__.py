"""What a template keeps of its pages besides the rules."""
