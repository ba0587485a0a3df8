"""Prediction of events with a version of any family: in files, in stored corpora, and in spaCy pipelines."""
