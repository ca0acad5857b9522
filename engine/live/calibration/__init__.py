"""The screen on which a technician drags the outputs' corners into place."""
