"""Whether each event happened."""
