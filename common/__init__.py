"""The few things that every other package needs: errors, safe files, text, progress and signals."""
