"""Where things stand: the sheets, the beads on them, and the buttons."""
