"""Everything that a visitor reads."""

WORDS = {
    "title": "Mirror",
    "subtitle": "a picture, mirrored inside a machine",
    "wall_text": (
        "This machine has learnt to name things in photographs. Here a picture is rebuilt from what the machine finds "
        "in it: each bead is a small painting of something that it looks for, placed where it found it. It begins "
        "with colours and edges, joins those into patterns and parts, and ends with whole things. Before a camera "
        "it names only everyday things, and never a person. Nothing that the camera sees is kept or sent anywhere."
    ),
    "names": "Show this machine a photograph, and it gives a name.",
    "names_beads": "The machine sees a photograph and names it. We draw it in beads.",
    "beads": "How does it know? Each bead shows what it noticed in that spot.",
    "others": "Every photograph goes through the same four steps.",
    "arrived": "This is how a machine sees what is in front of it.",
    "arrived_file": "This picture has been rebuilt from what a machine noticed in it.",
    "stage_1": "First it notices only colours and edges.",
    "stage_2": "It joins those into patterns.",
    "stage_3": "It joins patterns into parts.",
    "stage_4": "Last, the parts remind it of whole things.",
    "opened": "Each step builds on the one before, and the last gives the name.",
    "focus": "This is something that it looks for. The ringed beads show where it found it.",
    "rubbing": "Now we rub out part of what it noticed.",
    "rubbed": "With that part gone, it changes its mind.",
    "rubbed_away": "Without that part, it is no longer sure.",
    "rub_here": "Rub out part of the picture, and watch its answer.",
    "says": "the machine says",
    "no_word": "it gives no name",
    "sheet_0": "the camera",
    "sheet_0_file": "the picture",
    "sheet_0_photo": "the photograph",
    "sheet_1": "colours and edges",
    "sheet_2": "patterns",
    "sheet_3": "parts",
    "sheet_4": "things",
    "not_kept": "Nothing that the camera sees is kept",
    "hint_camera": "Step in front of the camera. Nothing that it sees is kept",
    "hint_show": "Hold up a cup, a bottle or a phone",
    "hint_lens": "Move a finger over it to look deeper",
    "hint_bead": "Touch a bead to see it large",
    "hint_rub": "Try it: rub out a part with your finger",
    "inside": "Look inside",
    "close": "Close",
    "rub": "Rub out",
    "restore": "Put back",
    "next_photo": "Another photograph",
    "next_step": "Next step",
}
RETIRED_WORDS = frozenset({"photograph", "another"})
