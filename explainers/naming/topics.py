"""The general list of phrases, by topic.

A phrase names a part, a material, a texture, a colour or a setting, and never a whole subject. It must read well alone,
in quotes within a sentence, and before a question mark. After a change, run the module `table`.
"""

from typing import NamedTuple


class Topic(NamedTuple):
    """Phrases that are offered only where whole photos look like one of the `subjects`. With none, they always are."""

    subjects: tuple[str, ...]
    phrases: tuple[str, ...]


def _topic(subjects: str, phrases: str) -> Topic:
    return Topic(*(tuple(" ".join(item.split()) for item in text.split(",") if item) for text in (subjects, phrases)))


SETTINGS = _topic(
    "",
    """blue sky, a pale sky, clouds, an evening sky, the horizon, distant hills, distant trees, branches,
    green leaves, dense foliage, green grass, dry grass, undergrowth, fallen leaves, bare earth, sandy ground,
    gravel, rock, snow, rippling water, calm water, blue water, reflections in water, waves, a shoreline,
    a stone wall, a brick wall, a plain wall, wood grain, folds of cloth, people, a person's face,
    fingers""",
)
"""What may surround any subject."""
TOPICS = (
    _topic(
        "",
        """a plain white ground, a plain black ground, a plain grey ground, a plain blue ground, a plain red ground,
        a blurred background, a green blur, deep shadow, a dark edge on white, a straight edge,
        a curved edge, a sharp corner, a pointed tip, thin lines, parallel lines, crossing lines, curved lines,
        radiating lines, a round shape, rings, a spiral, a grid, stripes, black and white stripes, dark spots,
        a speckled surface, a mottled pattern, a ridged surface, a bumpy surface, a smooth surface,
        a glossy black surface, a rough texture, bright colours, bright red, bright orange, bright yellow, soft pink,
        deep purple, deep blue, warm brown, printed letters, pencil lines, a drawn outline,
        brush strokes""",
    ),
    SETTINGS,
    _topic(
        "a street, a building, a car, a truck or bus, a motorcycle, a bicycle, a dog, a farm animal, a horse, a crowd",
        "a paved road, a fence, distant buildings",
    ),
    _topic(
        "a room, furniture, a table or cabinet, a dog, a cat, a toy, a dish of food",
        "a wooden floor, a tiled floor, carpet, a tabletop",
    ),
    _topic(
        "a mammal, a wild animal with fur, a dog, a cat, a big cat, a bear, a monkey, a rodent, a farm animal, "
        "a horse, a deer or antelope",
        """brown fur, golden fur, grey fur, white fur, black fur, reddish fur, shaggy fur, spotted fur, striped fur,
        black and white fur, a sleek coat, a mane, prickly spines, whiskers, a muzzle, a dark nose, a long snout,
        an eye, a pair of eyes, a furry face, pointed ears, round ears, an open mouth, teeth, paws, slender legs,
        sturdy legs, a long neck, a tail, a rounded back, a flank, a head in profile""",
    ),
    _topic("a farm animal, a horse, a deer or antelope", "thick wool, horns, antlers, hooves"),
    _topic("a dog, a cat, a farm animal", "floppy ears, a collar"),
    _topic(
        "a large thick-skinned animal, an elephant, a rhinoceros or hippopotamus, a pig",
        """wrinkled skin, a grey hide, folds of skin, tusks, a trunk, a horn, large ears, sturdy legs, a rounded back,
        a flank, an eye, a tail""",
    ),
    _topic(
        "a bird, a water bird, a bird of prey, a songbird, poultry",
        """a beak, a curved beak, a long bill, a head and beak, an eye, a crest, a red comb, a long neck,
        a curved neck, thin legs, clawed feet, webbed feet, a folded wing, spread wings, tail feathers,
        white feathers, black feathers, grey feathers, brown feathers, pink feathers, red feathers, blue feathers,
        green feathers, yellow feathers, speckled feathers, shaggy feathers, a feathered breast, a perch""",
    ),
    _topic(
        "a reptile, a lizard, a snake, a turtle, a frog, a dinosaur",
        """scaly skin, green skin, patterned scales, a ridged back, bony plates, a patterned shell, a domed shell,
        flippers, long jaws, teeth, an eye, a scaly head, a long tail, a long neck, clawed feet, sturdy legs, coils""",
    ),
    _topic(
        "a fish, a sea mammal",
        """a fin, a tail fin, flippers, silver scales, an eye, an open mouth, a sleek body, smooth grey skin,
        a long snout, splashing water""",
    ),
    _topic(
        "a fish, a sea mammal, a sea creature, an underwater scene, a turtle",
        "deep blue water, coral, the seabed, seaweed",
    ),
    _topic("a sea creature, a mollusc", "tentacles, suckers, tapering arms, knobbly skin, spines, a curled tail"),
    _topic(
        "a crustacean",
        "pincers, jointed legs, feelers, a hard shell, a segmented body, spines, the seabed",
    ),
    _topic(
        "a seashell, a fossil, a mollusc",
        "a spiral shell, a striped shell, a ribbed shell, a segmented body, spines",
    ),
    _topic(
        "an insect, a spider, a butterfly or moth, a beetle",
        """clear wings, veined wings, patterned wings, the edge of a wing, feelers, thin legs, jointed legs,
        a slender body, a segmented body, a striped body, a shiny back, large eyes, a web, a twig, a stem,
        small flowers""",
    ),
    _topic(
        "a flower, a field of flowers, a bouquet",
        """white petals, yellow petals, red petals, pink petals, purple petals, orange petals, long narrow petals,
        layered petals, the tips of petals, a yellow centre, a dark centre, stamens, buds, green stems, a seed head,
        fluffy seeds, a mass of blooms, scattered blooms, broad leaves, long leaves, floating leaves,
        a vase""",
    ),
    _topic(
        "a tree, a potted plant, a forest, a cactus, a mushroom",
        """bark, a trunk, a twisted trunk, roots, bare branches, twigs, a leafy crown, spiky leaves, needles, fronds,
        broad leaves, leaf veins, autumn leaves, blossom, thorns, moss, a pot, a rounded cap""",
    ),
    _topic(
        "fruit, vegetables, a dish of food, bread or cake",
        """shiny red skin, yellow peel, green peel, dimpled skin, seeds, a stalk, a leafy top, juicy flesh, slices,
        a golden crust, melted cheese, toppings, sauce, cream, icing, crumbs, the rim of a plate""",
    ),
    _topic(
        "a person, a portrait, a crowd, a painting of people",
        """eyes, a mouth, a nose, hair, a beard, hands, arms, legs, bare skin, a hat, a collar, a sleeve, draped robes,
        a figure""",
    ),
    _topic(
        "a car, a truck or bus, a motorcycle, a bicycle, a train, something on wheels",
        """a wheel, spoked wheels, small wheels, a tyre, a windscreen, side windows, headlights, a grille, a bumper,
        a door, glossy paintwork, chrome, an engine, an exhaust pipe, a fuel tank, a saddle, handlebars,
        a tubular frame, a seat, rails""",
    ),
    _topic(
        "an aircraft, a spacecraft",
        """a wing, a tail fin, a pointed nose, a cockpit, a fuselage, a row of windows, an engine, rotor blades,
        a propeller, landing gear, painted markings, a runway""",
    ),
    _topic(
        "a boat, a ship, a sailing vessel",
        """white sails, the edge of a sail, a mast, rigging, a hull, a bow, a deck, a row of windows, railings,
        a funnel, the waterline, a flag""",
    ),
    _topic(
        "a building, a tower, a temple or church, a monument, a bridge, a street",
        """windows, a doorway, arches, columns, a dome, a spire, a tiled roof, tiered roofs, curved eaves, a balcony,
        steps, stonework, brickwork, carved stone, a sloping side, girders, a glass front, battlements""",
    ),
    _topic(
        "a landscape, mountains, a coast, a desert",
        "peaks, cliffs, dunes, fields, a path, mist, ice, falling water, surf, a treeline",
    ),
    _topic(
        "furniture, a chair, a table or cabinet, a room, a barrel or box",
        """wooden legs, turned legs, metal legs, a seat, a backrest, an armrest, wooden spindles, wooden slats,
        wooden boards, metal bands, upholstery, a cushion, drawers, polished wood, dark wood, carved wood, wickerwork,
        leather, a lid""",
    ),
    _topic(
        "a lamp, a light fitting, a household appliance",
        """a shade, glowing bulbs, candles, hanging crystals, curved arms, a chain, a slender stand, a round base,
        blades, frosted glass, coloured glass, polished brass, a ceiling, a cable""",
    ),
    _topic(
        "a string instrument, a keyboard instrument, an accordion or organ, a drum",
        "strings, a curved body, polished wood, black lacquer, knobs",
    ),
    _topic("a string instrument", "frets, tuning pegs, a sound hole, a long neck"),
    _topic("a keyboard instrument, an accordion or organ", "black and white keys, a raised lid, pedals, wooden legs"),
    _topic("an accordion or organ", "rows of buttons, bellows"),
    _topic(
        "a brass instrument, a wind instrument, an antique machine",
        """polished brass, shining silver, a flared horn, coiled tubing, valves, metal keys, a mouthpiece, a crank,
        a wooden case, gears""",
    ),
    _topic(
        "an electronic device, a computer, a telephone, a camera, an optical instrument, audio equipment",
        """a screen, a keyboard, rows of buttons, knobs, a lens, a black casing, a silver casing, black plastic,
        a cable, a hinge, padding, a curved band, a ribbed grip, circuits""",
    ),
    _topic(
        "a clock or watch, a measuring instrument",
        """a dial, hands on a dial, numerals, small dials, a round rim, a metal bracelet, a leather strap, gears,
        a pendulum, a marked scale, a wooden case, polished steel, gleaming gold""",
    ),
    _topic(
        "a tool, a kitchen utensil, office supplies, a weapon, armour, a metal object",
        """a blade, a handle, looped handles, a wooden handle, a long shaft, metal jaws, a hook, a ring, a hinge,
        screws, rivets, a chain, rope, polished steel, dark iron, rust, black plastic, coloured plastic, a hilt,
        engraved metal""",
    ),
    _topic(
        "pottery, a vase or jug, a cup or bowl, a bottle, glassware, silverware",
        """a handle, a spout, a rim, a lid, a narrow neck, a rounded belly, a round base, a saucer, white porcelain,
        a shiny glaze, a cracked glaze, red clay, blue and white decoration, painted flowers, painted figures,
        a patterned band, clear glass, coloured glass, engraved metal, shining silver, gleaming gold, a label""",
    ),
    _topic(
        "a sculpture, a mask, an ancient artefact, a coin or medal, jewellery",
        """a carved face, a head in profile, carved stone, carved wood, white marble, dark bronze, a green patina,
        gleaming gold, shining silver, engraved metal, a raised relief, an inscription, scrollwork, a pedestal,
        draped robes, gemstones, beads, pearls, a chain, a broken edge, a round rim""",
    ),
    _topic(
        "a painting, a print or drawing, a manuscript, a map, a poster",
        """thick paint, a wash of colour, hatching, handwriting, lines of print, yellowed paper, a gilded frame,
        a decorated border, painted figures, painted flowers, a painted sky, gold leaf""",
    ),
    _topic(
        "clothing, a shoe, a bag, a textile, an umbrella or tent, a ball, a toy, sports equipment",
        """woven cloth, knitted wool, lace, embroidery, a floral print, a geometric pattern, a checked pattern,
        a fringe, pleats, stretched fabric, coloured panels, stitched panels, seams, buttons, a buckle, straps, laces,
        a sole, a heel, leather, a sleeve, a collar, a handle, thin ribs, netting, coloured plastic""",
    ),
)
PHRASES = tuple(dict.fromkeys(phrase for topic in TOPICS for phrase in topic.phrases))
SUBJECTS = tuple(dict.fromkeys(subject for topic in TOPICS for subject in topic.subjects))
