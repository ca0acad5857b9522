"""An exhibition: its file, its opening hours, and its pieces' words in each language."""
