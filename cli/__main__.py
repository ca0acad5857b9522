"""`python -m pellucid.cli`, which service files use because it needs nothing on the PATH."""

from pellucid.cli import main

main()
