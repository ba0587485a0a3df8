"""An optimised implementation of `en_core_web_sm` that gives the same parses as spaCy."""
