"""The one place that holds the version number. Raise it for every release that changes a picture or a format."""

VERSION = "0.3.0"
