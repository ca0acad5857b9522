"""Long work, as `pellucid` commands in child processes."""
