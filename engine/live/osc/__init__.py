"""Open Sound Control: its packets, which TUIO shares, and the show control that is built on them."""
