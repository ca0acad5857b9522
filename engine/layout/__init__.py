"""Setting words on a picture, in the style that the built-in pieces share."""
