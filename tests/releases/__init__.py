"""Samples of each release's stored formats and user docs, and the tests that later code still serves them."""
