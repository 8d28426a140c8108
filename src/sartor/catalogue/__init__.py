"""Every product of a shop's feed, on each of several people."""
