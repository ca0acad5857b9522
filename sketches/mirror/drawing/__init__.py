"""From a layout to batches: the photograph, the beads, the glass that they lie on, and the words."""
