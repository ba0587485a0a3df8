"""The layout of a recogniser's weight table, which is the same in memory, in the database and in a bundle."""

EVENT_COLUMN = 0
"""The weight for being in an event."""
INSIDE_COLUMN = 1
"""The weight for continuing the previous token's event."""
FIRST_CLASS_COLUMN = 2
"""The weight for the first class. The other classes follow."""

RECOGNITION_FLAG = 1
CLASSIFICATION_FLAG = 2
"""The bits of `weights.selected`: the tasks for which the feature was selected."""

WEIGHT_QUANTUM = 2.0**-11
"""Weights are multiples of this, so that sums are exact in any order and a bundle is half the size."""
