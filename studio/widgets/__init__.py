"""Parts of the interface that several pages use. Users' text goes into them only as text, never as markup."""
