"""Playing pieces: the clock, the order of play, the visitor and their controls."""
