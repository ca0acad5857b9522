"""The artworks, and the catalog that turns a description into a piece."""
