"""The `bootstrapped` family: a classifier of nouns that is learned from seed words (Creswell et al. 2006)."""
