"""The words of the row of controls, which an exhibition's words files translate."""

from pellucid.engine.words import Words

CONTROL_WORDS = Words(
    {
        "invitation": "Touch to explore",
        "stay": "Touch to stay here",
        "about": "About",
        "explore": "More",
        "languages": "Language",
        "previous": "Previous",
        "next": "Next",
        "choose": "Choose",
        "open": "Look inside",
        "tilt": "Move it",
        "zoom": "Look closer",
        "hold": "Point at something",
        "hold_where": "Now touch what you want to point at",
        "back": "Back",
        "translation_note": "",
    }
)
"""A translation may say in `translation_note` how it was made, such as "Maschinell übersetzt"."""
