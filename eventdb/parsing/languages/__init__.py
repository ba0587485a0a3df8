"""Everything that depends on a language or on a label scheme, one package for each language."""
