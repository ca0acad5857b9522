"""Pieces drawn by the real engine, in worker processes, so that a user's sketch cannot take the page down."""
