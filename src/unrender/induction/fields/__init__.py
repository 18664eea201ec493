"""From a located value to its rules: proposing, trying, weighing and choosing them."""
