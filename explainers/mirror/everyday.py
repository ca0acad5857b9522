"""The things that the mirror may name: everyday objects among ImageNet's outputs, in a visitor's words.

A visitor stands in the picture, and hears any word as meant for them. So the list has no people, nothing that is worn
or put on the body, no weapons or blades, nothing religious or medical, no animal that people are called, no word that
is an insult, and no furniture of a whole room. Nor has it what a bare face, hand or body is often taken for, such as a
wig, a microphone, a harmonica, a dumbbell or a hair dryer, or what a bare wall is: a wall clock.
"""

_WORDS = """
abacus; accordion; acorn; aeroplane = airliner; apple = Granny Smith; artichoke;
backpack; bagel; banana; banjo; baseball; basket = hamper, shopping basket; basketball;
bicycle = mountain bike, bicycle-built-for-two; binoculars; bird box = birdhouse; book = book jacket, comic book;
bottle = water bottle, pop bottle, wine bottle, beer bottle; bottle top = bottlecap; bowl = mixing bowl, soup bowl;
box = carton; bread = French loaf; broccoli; bucket; burger = cheeseburger; bus = school bus, trolleybus, minibus;
butterfly = monarch, admiral, ringlet, cabbage butterfly, sulphur butterfly, lycaenid;
camera = reflex camera, Polaroid camera; candle; car = sports car, convertible, beach wagon, jeep, racer, Model T, cab;
cassette; cauliflower; cello; chair = folding chair, rocking chair; clock = analog clock, digital clock;
coffee = espresso; coffee pot = coffeepot; compass = magnetic compass; computer mouse = mouse; corn; cucumber;
crossword = crossword puzzle; cup = cup, coffee mug; flower = daisy; dragonfly = dragonfly, damselfly; drum; envelope;
fan = electric fan; fig; fire engine; flowerpot = pot; football = soccer ball; frying pan; glass = goblet, beer glass;
goldfish; golf ball; guitar = acoustic guitar, electric guitar; harp; hourglass; ice cream; jigsaw = jigsaw puzzle;
jug = pitcher, water jug; keyboard = computer keyboard, typewriter keyboard; ladybird = ladybug;
lamp = table lamp, lampshade; laptop = laptop, notebook; lemon; magnifying glass = loupe; mushroom = mushroom, agaric;
orange; padlock = padlock, combination lock; paintbrush; pen = ballpoint, fountain pen; pencil case = pencil box;
pencil sharpener; pepper = bell pepper; phone = cellular telephone, iPod, dial telephone; piano = grand piano, upright;
pineapple; pinwheel; pizza; plate; pomegranate; pretzel; pumpkin = jack-o'-lantern; purse; radio; remote control;
eraser = rubber eraser; rugby ball; ruler = rule; safety pin; sailing boat = schooner, yawl, catamaran, trimaran;
saxophone = sax; scooter = motor scooter, moped; screwdriver; seashell = conch, chambered nautilus; sewing machine;
ship = liner, container ship; spoon = wooden spoon, ladle; starfish; strawberry; teapot; teddy bear = teddy;
tennis ball; toaster; tractor; train = steam locomotive, electric locomotive, bullet train; trumpet = cornet; umbrella;
vase; violin; volleyball; wallet; watch = digital watch, stopwatch
"""

EVERYDAY_THINGS: dict[str, tuple[str, ...]] = {
    word: tuple((outputs or word).split(", "))
    for word, _, outputs in (entry.strip().partition(" = ") for entry in _WORDS.split(";"))
}
"""For each word, the names of the outputs that it is said for."""
