"""Everything that a visitor reads."""

WORDS = {
    "title": "Network",
    "subtitle": "many artificial neurons, learning together",
    "wall_text": (
        "One artificial neuron can only part two kinds of examples with a straight line. Joined in a network, many can "
        "bend it. The edge between the two grounds is this network’s boundary, as it learns to keep the dots on one "
        "side and the rings on the other. Its earlier tries stay behind, the more blurred the more it was wrong. Touch "
        "the picture to give it examples of your own: it really learns them, while you watch."
    ),
    "belonging": "Two kinds of examples must be kept apart: dots and rings.",
    "belonging_table": "Each dot is one “{negative}”, and each ring one “{positive}”.",
    "axes": "Across: {x}. Upward: {y}.",
    "components": "Their {count} measurements are flattened to the two directions in which they differ most.",
    "sample": "Shown here: {shown} of its {count} examples.",
    "neuron": "one neuron",
    "straight": "One neuron tries, but it can only draw a straight boundary.",
    "joining": "More neurons join it, each with its own line.",
    "bending": "Together, they learn to bend the boundary.",
    "learning": "A small network of neurons learns to bend the boundary between them.",
    "trail": "Their earlier tries stay behind, blurred.",
    "all_right": "After {steps} corrections, all {count} are on their own side.",
    "some_wrong": "In the end, {wrong} of the {count} examples stay on the wrong side.",
    "one_wrong": "In the end, only one example stays on the wrong side.",
    "ends": "In the end it has {right} of {count} right.",
    "result_table": "It has {right} of its {count} examples right. Always saying “{name}” would get {baseline}.",
    "opened": "Inside the network, each small disc is one neuron.",
    "mixing": "Their simple boundaries combine into the large one.",
    "another": "Given other examples, it learns another shape.",
    "noisy": "This time, some examples are mixed up by chance.",
    "by_heart": "It learns those by heart: {right} right here, but only about {fresh} of {count} new ones.",
    "tangle": "These tight spirals may be too much for it.",
    "odd_arrives": "Now we slip in one false example.",
    "odd_learnt": "It learns even that: it cannot tell a mistake from a fact.",
    "silenced": "With {silent} switched off, it has {right} of {count} examples right.",
    "taught_all": "It has learnt every example.",
    "taught_some": "It has done its best, with {wrong} of {count} still wrong.",
    "hint_touch": "Touch anywhere to teach it",
    "hint_drag": "Draw a line of examples with your finger",
    "hint_remove": "Touch an example to take it away",
    "hint_silence": "Touch a neuron to switch it off",
    "inside": "look inside",
    "close": "close",
    "clear": "clear",
}

RETIRED_WORDS = frozenset(
    {"belonging_paper", "swinging", "moons", "islands", "rings", "spirals", "river", "odd", "forgetting"}
)
