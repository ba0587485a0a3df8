"""Runs, versions, their inputs and their fingerprints, independent of the model family."""
