"""Writing pieces to files."""
