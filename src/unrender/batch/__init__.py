"""Many pages: finding them, working through them on all cores or a cluster, and surviving faults."""
