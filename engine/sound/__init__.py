"""Sound: what a sketch says of it (`notes`), what the player makes of that (`mix`), and the `synthesiser`."""
