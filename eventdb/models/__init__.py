"""The model families, and the operations that work on a version of any family through `base.ModelFamily`."""
