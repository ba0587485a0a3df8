"""The days between which each event happened."""
