"""Batches of shapes, the camera, and the scene that holds them."""
