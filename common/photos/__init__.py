"""Photo files as people save them, decoded to upright sRGB pixels. Explainers and the camera both read them."""
