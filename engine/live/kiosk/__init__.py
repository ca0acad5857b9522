"""Running unattended: one process draws, and another, which touches neither SDL nor OpenGL, keeps it drawing."""
