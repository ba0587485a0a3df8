"""Scoring against gold labels, cross-validation, and the experiments of the two papers."""
