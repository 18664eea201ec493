"""All that the judges see. Each module has the features of one kind of candidate, with their meanings."""
