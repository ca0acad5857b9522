"""The sound in the room. A process of its own makes it, so that a slow frame cannot make it click."""
