"""What `inspect` prints: one module for each kind of study, each with `print_findings(study)`."""
