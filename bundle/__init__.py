"""An exhibition as one folder that runs on another computer, with no network, no Python and no administrator."""
