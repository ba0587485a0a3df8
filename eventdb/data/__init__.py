"""The built-in seed lists and the starter bundles."""
