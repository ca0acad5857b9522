"""Everything that a visitor reads."""

WORDS = {
    "title": "Mirror",
    "subtitle": "a picture, as a machine sees it",
    "wall_text": (
        "This machine has learnt to name things in photographs. Here a picture is rebuilt from what the machine finds "
        "in it: each bead is a small painting of something that it looks for, placed where it found it. It begins "
        "with colours and edges, joins those into patterns and parts, and ends with whole things. It can name only "
        "everyday objects, and never a person. If there is a camera, nothing that it sees is kept or sent anywhere."
    ),
    "photograph": "This was a photograph. A machine has rebuilt it from what it noticed.",
    "another": "Here is another photograph, as the machine sees it.",
    "arrived": "This is how a machine sees what is in front of it.",
    "arrived_file": "This picture has been rebuilt from what a machine noticed in it.",
    "stage_1": "First it notices only colours and edges.",
    "stage_2": "It joins those into patterns.",
    "stage_3": "Patterns become parts of things that it has seen before.",
    "stage_4": "In the end it keeps only what the picture reminds it of.",
    "opened": "Each sheet is made from the one before, and the last gives the answer.",
    "focus": "This is something that it looks for. The ringed beads show where it found it.",
    "rubbing": "Now part of what it found is rubbed out.",
    "rubbed": "With that part gone, it changes its mind.",
    "rub_here": "Rub out part of the picture, and watch its answer.",
    "says": "it says",
    "no_word": "it has no word for this",
    "sheet_0": "the camera",
    "sheet_0_file": "the picture",
    "sheet_1": "colours and edges",
    "sheet_2": "patterns",
    "sheet_3": "parts",
    "sheet_4": "things",
    "not_kept": "Nothing that the camera sees is kept",
    "hint_camera": "Step in front of the camera. Nothing that it sees is kept",
    "hint_show": "Hold up a cup, a bottle or a phone",
    "hint_lens": "Move a finger over it to look deeper",
    "hint_bead": "Touch a bead to see it large",
    "inside": "look inside",
    "close": "close",
    "rub": "rub out",
    "restore": "put back",
}
