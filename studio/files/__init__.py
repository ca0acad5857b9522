"""The studio's folder, and changes to the files in it that are saved whole and can be undone."""
