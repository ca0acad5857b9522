"""From a layout to batches: the beads, the glass that they lie on, and the words."""
