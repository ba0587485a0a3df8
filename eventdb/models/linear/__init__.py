"""The `trained` family: linear classifiers of tokens, with tree-based feature selection (Jeong and Myaeng 2013)."""
