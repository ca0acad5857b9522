"""Everything that a visitor reads."""

WORDS = {
    "title": "Network",
    "subtitle": "many perceptrons, learning together",
    "wall_text": (
        "One perceptron can only part two kinds of examples with a straight cut. Joined in a network, many can bend "
        "it. The edge between the two grounds is this network’s answer, as it learns to keep the dots on one side and "
        "the rings on the other. Its earlier tries stay behind, the more blurred the more it was wrong. Touch the "
        "picture to give it examples of your own: it really learns them, while you watch."
    ),
    "belonging": "This machine sorts dots onto the dark side, rings onto the light.",
    "belonging_paper": "This machine draws a line to keep dots and rings apart.",
    "belonging_table": "Each dot is one “{negative}”, and each ring one “{positive}”.",
    "axes": "Across: {x}. Upward: {y}.",
    "components": "Their {count} measurements are flattened to the two directions in which they differ most.",
    "sample": "Shown here: {shown} of its {count} examples.",
    "sorting": "This machine sorts dots from rings.",
    "spots": "For each spot, one perceptron guesses minus or plus.",
    "minus": "minus means dot",
    "plus": "plus means ring",
    "straight": "Alone, it can only cut straight. Its mistakes glow.",
    "joining": "Others join it, each with its own cut.",
    "bending": "Together, they can bend the line.",
    "learning": "It is a small network, and learns by correcting its mistakes.",
    "trail": "Earlier tries stay behind as traces.",
    "all_right": "After {steps} corrections, all {count} are on their own side.",
    "some_wrong": "It gives up, with {wrong} of {count} on the wrong side.",
    "one_wrong": "Only one is left on the wrong side.",
    "ends": "In the end it has {right} of {count} right.",
    "result_table": "It has {right} of its {count} examples right. Always saying “{name}” would get {baseline}.",
    "opened": "Inside, each small disc is one perceptron.",
    "mixing": "Straight cuts go in, and are mixed into curves.",
    "another": "Given other examples, it finds another shape.",
    "noisy": "Now a trap: chance has mixed some of them up.",
    "memorised": "Learning by heart, it gets {right} of {count} right.",
    "fresh": "But of {count} fresh examples, it gets only {right}.",
    "tangle": "These tight spirals may be too much for it.",
    "odd": "This one is easy.",
    "odd_arrives": "Then we slip in one false example.",
    "odd_learnt": "It learns even that. It cannot tell a mistake from a fact.",
    "silenced": "With {silent} switched off, it has {right} of {count} examples right.",
    "taught_all": "It has learnt every example.",
    "taught_some": "It has done its best, with {wrong} of {count} still wrong.",
    "hint_touch": "Touch anywhere to teach it",
    "hint_drag": "Draw a line of examples with your finger",
    "hint_remove": "Touch an example to take it away",
    "hint_silence": "Touch a small disc to switch it off",
    "inside": "Look inside",
    "close": "Close",
    "clear": "Clear the examples",
}

RETIRED_WORDS = frozenset({"swinging", "moons", "islands", "rings", "spirals", "river", "by_heart", "forgetting"})
