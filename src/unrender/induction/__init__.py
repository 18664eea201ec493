"""Candidates, their features, and the trained judges that weigh them."""
