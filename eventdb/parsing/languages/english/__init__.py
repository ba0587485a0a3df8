"""English, with the dependency labels and Penn Treebank tags of spaCy's English pipelines."""

LANGUAGE = "en"
"""The ISO 639 code."""
DEFAULT_PIPELINE = "en_core_web_sm"
"""The spaCy pipeline for English text, unless the user specifies another."""
