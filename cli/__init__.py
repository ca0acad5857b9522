"""The command line: it parses, calls and prints. Commands import what they need, so that help stays quick."""

from pellucid.cli.app import main

__all__ = ["main"]
