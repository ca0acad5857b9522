"""Everything that a sketch needs: plain data and pure functions, with no window and no GPU."""

from pellucid.common.choices import chosen
from pellucid.common.validation import validated
from pellucid.engine.actions import Action, Actions
from pellucid.engine.arrays import Floats, Points
from pellucid.engine.camera_use import CameraUse, Reader, ReaderOptions, Sight
from pellucid.engine.cutouts import cut_out
from pellucid.engine.dealing import deal, number_of
from pellucid.engine.events import HOMING, Drag, Gesture, Hold, Leave, Pinch, Signal, Step, Tap, Toggle
from pellucid.engine.frame import Frame
from pellucid.engine.handling import Handling, Pose
from pellucid.engine.house_style import HouseStyle
from pellucid.engine.layout.label import Label, Line, clearings
from pellucid.engine.layout.page import STRIP, TITLE_HEIGHT, Page, turn_at
from pellucid.engine.motif import Motif
from pellucid.engine.motion import Tween, ease, mix, swell
from pellucid.engine.params import BaseParams, LookParams
from pellucid.engine.picture_files import picture_from
from pellucid.engine.sentence import clearest, title_of
from pellucid.engine.setting_types import HexColor, Palette
from pellucid.engine.shapes.batch import Batch, BatchOptions, Blend, Side
from pellucid.engine.shapes.beads import Atlas, Beads
from pellucid.engine.shapes.box import Box
from pellucid.engine.shapes.camera import Camera
from pellucid.engine.shapes.color import luminance, ramp, rgb
from pellucid.engine.shapes.ellipses import Ellipses, Targets
from pellucid.engine.shapes.field import ScalarField
from pellucid.engine.shapes.images import Images, Picture, Pixels, decode_picture
from pellucid.engine.shapes.rectangles import Rectangles
from pellucid.engine.shapes.scene import Batches, Hit, Scene
from pellucid.engine.shapes.sheets import Sheets
from pellucid.engine.shapes.split import Split
from pellucid.engine.shapes.strokes import Strokes
from pellucid.engine.sketch import Sketch
from pellucid.engine.sound.notes import Pluck, Sound, Tone, beating, pentatonic
from pellucid.engine.text import ITALIC, SANS, SERIF, Font, Text, fit_text, measure_text, reads_backward, shortened
from pellucid.engine.theme import DARK, PAPER, Theme, hex_of
from pellucid.engine.timeline import Cue, Timeline, cued, shares
from pellucid.engine.words import Words

__all__ = [
    "DARK",
    "HOMING",
    "ITALIC",
    "PAPER",
    "SANS",
    "SERIF",
    "STRIP",
    "TITLE_HEIGHT",
    "Action",
    "Actions",
    "Atlas",
    "BaseParams",
    "Batch",
    "BatchOptions",
    "Batches",
    "Beads",
    "Blend",
    "Box",
    "Camera",
    "CameraUse",
    "Cue",
    "Drag",
    "Ellipses",
    "Floats",
    "Font",
    "Frame",
    "Gesture",
    "Handling",
    "HexColor",
    "Hit",
    "Hold",
    "HouseStyle",
    "Images",
    "Label",
    "Leave",
    "Line",
    "LookParams",
    "Motif",
    "Page",
    "Palette",
    "Picture",
    "Pinch",
    "Pixels",
    "Pluck",
    "Points",
    "Pose",
    "Reader",
    "ReaderOptions",
    "Rectangles",
    "ScalarField",
    "Scene",
    "Sheets",
    "Side",
    "Sight",
    "Signal",
    "Sketch",
    "Sound",
    "Split",
    "Step",
    "Strokes",
    "Tap",
    "Targets",
    "Text",
    "Theme",
    "Timeline",
    "Toggle",
    "Tone",
    "Tween",
    "Words",
    "beating",
    "chosen",
    "clearest",
    "clearings",
    "cued",
    "cut_out",
    "deal",
    "decode_picture",
    "ease",
    "fit_text",
    "hex_of",
    "luminance",
    "measure_text",
    "mix",
    "number_of",
    "pentatonic",
    "picture_from",
    "ramp",
    "reads_backward",
    "rgb",
    "shares",
    "shortened",
    "swell",
    "title_of",
    "turn_at",
    "validated",
]
