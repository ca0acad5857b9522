"""The studio's screens, one to a file. `shell` is what they have in common."""
