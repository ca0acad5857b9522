"""Everything that a visitor reads, by the keys under which a words file can replace it."""

from pellucid.sketches.shots import CAPTION_WORDS
from pellucid.sketches.visitor_picture import CAMERA_WORDS

WORDS = {
    "title": "Rules",
    "subtitle": "a neural network, retold as questions",
    "wall_text": (
        "A neural network was shown photographs, and had to choose among a few answers for each. "
        "It cannot say why it chose as it did, so a tree of yes-or-no questions was grown to imitate it. "
        "Every question asks about a pattern that the network responds to. "
        "The threads are the photographs, coloured by the network’s answers. "
        "Where a thread ends among another colour, the tree is wrong about the network: "
        "it imitates the network’s answers, not its reasoning."
    ),
    "threads": "Each thread is one of {count} photographs.",
    "threads_merged": "These threads are {count} photographs, several to a strand.",
    "colours": "The colours are a neural network’s answers to them.",
    "choice": "The network chooses among these {classes} answers.",
    "choice_restricted": "The network was allowed only these {classes} answers.",
    "choice_fitted": "The network’s last layer was trained to choose among these {classes} answers.",
    "asking": "Can yes-or-no questions foretell what it will say?",
    "pictures": "Each picture is a pattern that the network responds to.",
    "combing": "Question by question, the tangle is combed.",
    "no_questions": "No question helped, so the tree always says {answer}.",
    "fidelity": "On {tested} photographs that it had never seen, the tree matched the network {matched} times.",
    "fidelity_near": "On {tested} similar photographs, new to it, the tree matched the network {matched} times.",
    "fidelity_untested": (
        "The tree matches the network on {matched} of the {tested} photographs that it was grown from. "
        "It has met no others."
    ),
    "follow": "Follow one photograph.",
    "question": "{concept}?",
    "hidden_concept": "another pattern",
    "clause_yes": "{concept}?\u2002yes",
    "clause_no": "{concept}?\u2002no",
    "leaf_mixed": "{first} or {second}",
    "leaf_very_mixed": "{first}, {second} or another",
    "agrees": "The tree says {answer}, and so does the network.",
    "disagrees": "The tree says {answer}, but the network says {network}. Here the rule fails to explain it.",
    "doubt": "What if one answer were different?",
    "doubts": "What if {flips} answers were different?",
    "with": "With a yes to “{concept}”, the tree would say {other}.",
    "with_same": "With a yes to “{concept}”, the tree would still say {other}.",
    "without": "With a no to “{concept}”, the tree would say {other}.",
    "without_same": "With a no to “{concept}”, the tree would still say {other}.",
    "changed": "With {flips} answers changed, the tree would say {other}.",
    "changed_same": "With {flips} answers changed, the tree would still say {other}.",
    "strays": "Threads that end in rings have strayed: tree and network disagree.",
    "levels": "Each sheet of glass lies one question deeper.",
    "hint_thread": "Touch a thread to follow it",
    "hint_fork": "Touch a question to change its answer",
    "hint_open": "Touch empty space to open or close the levels",
    **CAPTION_WORDS,
    **CAMERA_WORDS,
    "camera_note": "The picture is not kept. Only a thread stays, for today.",
    "visitor_follow": "This picture becomes a thread, and is asked the same questions.",
    "visitor_yes": "Yes, in the part that is lit.",
    "visitor_no": "No. The lit part came nearest.",
    "visitor_few": "The tree has only {answers} answers. Whatever it is shown must end at one of them.",
    "visitor_unlike": "The network finds none of the tree’s answers in this picture. The tree cannot say so.",
    "visitor_unnamed": "This picture is given no name. The tree had to put it somewhere.",
    "visitor_stays": "Its thread stays in the tree for today.",
    "visitor_threads": "The longest threads were left by today’s visitors",
}
