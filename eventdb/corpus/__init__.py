"""Stored corpora: loading, revisions, parses, subsets, triple counts and snapshots."""
