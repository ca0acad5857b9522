"""Everything that a visitor reads, by the keys under which a words file can replace it."""

from pellucid.sketches.shots import CAPTION_WORDS
from pellucid.sketches.visitor_picture import CAMERA_WORDS

WORDS = {
    "title": "Rules",
    "subtitle": "a small machine copies a big one",
    "wall_text": (
        "There are two machines here. The big one, a neural network, names photographs and cannot say why. "
        "Here it has only a few names to choose from. "
        "We built the small one to copy its answers: a tree of yes-or-no questions that anyone can follow. "
        "Each question asks about a pattern that the big machine responds to. Yes leads to the right. "
        "Each thread has the colour of the big machine’s answer, and goes where the small machine sends it. "
        "Where the two disagree, our explanation fails. It copies the answers, and not the reasons."
    ),
    "big_machine": "the big machine",
    "small_machine": "the small machine",
    "you": "your guess",
    "yes": "yes",
    "no": "no",
    "in_beads": "a photograph, redrawn in beads",
    "names": "A big machine names photographs, but cannot say why.",
    "copy": "So we built a small machine to copy it, with yes-or-no questions.",
    "patches": "Each question looks for one pattern, patch by patch.",
    "photo_threads": "These threads follow {count} photographs, coloured by the big machine’s answers.",
    "answer_threads": "These threads are {count} answers that the big machine gave.",
    "sorting": "The small machine’s questions sort them.",
    "no_questions": "No question helped, so the small machine always says {answer}.",
    "fidelity": "The two machines agreed with each other on {matched} of {tested} new photographs.",
    "fidelity_near": "The two machines agreed with each other on {matched} of {tested} similar photographs.",
    "fidelity_untested": "The two machines agree on {matched} of the {tested} photographs that the copy learnt from.",
    "guess": "The big machine says {network}. What will its copy say?",
    "wrong_turn": "This answer leads the copy away from {network}.",
    "question": "{concept}?",
    "hidden_concept": "another pattern",
    "clause_yes": "{concept}?\u2002yes",
    "clause_no": "{concept}?\u2002no",
    "leaf_mixed": "{first} or {second}",
    "leaf_very_mixed": "{first}, {second} or another",
    "agrees": "Both machines say {answer}.",
    "disagrees": "The big machine says {network}, but its small copy says {answer}.",
    "all_no": "Every answer was no, so the copy falls back on {answer}.",
    "with": "With a yes to “{concept}”, the copy would say {other}.",
    "with_same": "With a yes to “{concept}”, the copy would still say {other}.",
    "without": "With a no to “{concept}”, the copy would say {other}.",
    "without_same": "With a no to “{concept}”, the copy would still say {other}.",
    "changed": "With {flips} answers changed, the copy would say {other}.",
    "changed_same": "With {flips} answers changed, the copy would still say {other}.",
    "disagreements": "Only the threads on which the two machines disagree stay lit.",
    "disagreements_photos": "These are photographs on which the two machines disagree.",
    "disagreements_beads": "The two machines disagree on these photographs, redrawn in beads.",
    "disagreement_photo": "This is a photograph on which the two machines disagree.",
    "disagreement_beads": "The two machines disagree on this photograph, redrawn in beads.",
    "moral": "We can copy a machine’s answers, and still not know its reasons.",
    "levels": "Each sheet of glass lies one question deeper.",
    "hint_guess": "Touch your answer",
    "hint_thread": "Touch a thread to follow it",
    "hint_fork": "Touch a question to change its answer",
    "hint_open": "Touch empty space to open or close the levels",
    "action_guess": "Let me guess",
    "action_flip": "Change an answer",
    "action_strays": "Where they disagree",
    **CAPTION_WORDS,
    **CAMERA_WORDS,
    "camera_note": "The picture is not kept. Only a thread stays, for today.",
    "visitor_follow": "This picture becomes a thread, and is asked the same questions.",
    "visitor_yes": "Yes, in the part that is lit.",
    "visitor_no": "No. The lit part came nearest.",
    "visitor_few": "The small machine has only {answers} answers. Whatever it is shown must end at one of them.",
    "visitor_one": "The small machine has only one answer, whatever it is shown.",
    "visitor_unlike": "The big machine finds none of these answers in this picture. The small one cannot say so.",
    "visitor_unnamed": "This picture is given no name. The small machine had to put it somewhere.",
    "visitor_stays": "Its thread stays in the tree for today.",
    "visitor_threads": "The longest threads were left by today’s visitors",
}
RETIRED_WORDS = frozenset(
    {"threads", "threads_merged", "colours", "choice", "choice_restricted", "choice_fitted", "asking", "pictures"}
    | {"combing", "follow", "doubt", "doubts", "strays"}
)
