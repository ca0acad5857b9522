"""The words of the row of controls, which an exhibition's words files translate."""

from pellucid.engine.words import Words

CONTROL_WORDS = Words(
    {
        "invitation": "Touch to explore",
        "stay": "Touch to stay here",
        "about": "About",
        "explore": "More",
        "languages": "Language",
        "previous": "previous",
        "next": "next",
        "choose": "choose",
        "open": "look inside",
        "tilt": "move it",
        "zoom": "look closer",
        "hold": "press a spot",
        "hold_where": "Now tap the spot to press on",
        "back": "back",
        "translation_note": "",
    }
)
"""A translation may say in `translation_note` how it was made, such as "Maschinell übersetzt"."""
