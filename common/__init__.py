"""The few things that every other package needs: errors, safe files and progress."""
