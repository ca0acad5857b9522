"""A shot: what is shown and said for a while, whatever the shape of the picture."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from pellucid.explainers.acdte import Test
from pellucid.sketches.acdte.photo_tree import Journey, VisitorThread

Topic = (
    Literal["title", "names", "copy", "patches", "threads", "sorting", "no_questions", "fidelity"]
    | Literal["guess", "wrong_turn", "verdict", "outcome", "disagreements", "moral", "levels"]
    | Literal["visitor_follow", "visitor_yes", "visitor_no", "visitor_few", "visitor_stays"]
)
Hint = Literal["hint_thread", "hint_fork", "hint_open"]


class OpeningStep(IntEnum):
    """The steps by which a performance opens, in order. Between two, the picture is a mixture of both."""

    PHOTO = 0
    """It fills the screen."""
    BIG_MACHINE = 1
    BOTH_MACHINES = 2
    WHOLE = 3
    """The photo is alone again, and about to tear."""
    TORN = 4
    CONCEPTS = 5
    """Its patches have become the concepts that were found in them."""
    THREAD = 6
    TANGLE = 7
    """Its thread is one among all."""


@dataclass(frozen=True)
class Shot:
    """By default it is the whole tree, with the names of its main leaves."""

    topic: Topic | None = None
    """What the sentence is about."""
    hint: Hint | None = None
    journey: Journey | None = None
    """The photo that is being followed."""
    reached: int = -1
    """The level that the photo has come to. At -1 it is still in the roots."""
    answered: int = 0
    """How many of its questions have been answered."""
    shows_counterfactual: bool = False
    """Whether the journey's counterfactual has travelled to its leaf."""
    active_fork: int | None = None
    """The fork that is enlarged."""
    close_up: tuple[int, ...] = ()
    """The nodes that the camera comes close to. With none, it shows the whole tree."""
    blurs_other_routes: bool = True
    labels: Literal["none", "few", "all"] = "few"
    """Few are the main leaves, the leaf reached and the active fork. All are as many as have room."""
    shows_footnote: bool = False
    """Whether stills and films sum up, at their foot, what earlier shots said of a visitor's picture."""
    is_loose: bool = False
    """Whether there are only sparks and loose threads, as when a performance begins and ends."""
    opening: OpeningStep | None = None
    """The step of the opening, which shows the journey's photo before it sets out."""
    names_concepts: bool = True
    """Whether the concepts of the opening have their questions under them."""
    choices: tuple[int, ...] = ()
    """The classes that a visitor may touch, while the journey's photo waits for a guess."""
    guess: int | None = None
    """The class that a visitor chose for it."""
    gallery: tuple[int, ...] = ()
    """If the tree is dark but for the photos on which the machines disagree, those of them that may be shown."""

    @property
    def shows_tree(self) -> bool:
        """Whether the threads are lit."""
        is_introducing = self.opening not in (None, OpeningStep.TANGLE)
        return not (self.is_loose or is_introducing or self.choices or self.gallery)

    @property
    def has_arrived(self) -> bool:
        """Whether the photo is at its leaf."""
        return self.journey is not None and self.reached == len(self.journey.rule.tests)

    @property
    def visitor(self) -> VisitorThread | None:
        """The thread of the visitor's picture that is being followed, if one is."""
        return self.journey.visitor if self.journey else None

    @property
    def lit_concept(self) -> int | None:
        """The concept to light in a visitor's picture: that of its latest answer, or at the leaf, its last yes."""
        answers = self.own_answers
        if self.active_fork is None:
            answers = tuple(test for test in answers if test.present)
        return answers[-1].concept if answers else None

    @property
    def own_answers(self) -> tuple[Test, ...]:
        """The answers that the photo has really given so far."""
        return self.journey.rule.tests[: self.answered] if self.journey else ()

    @property
    def written_answers(self) -> tuple[Test, ...]:
        """The answers in the written rule: the photo's own, or the counterfactual's once that shows."""
        return self.journey.tests if self.journey and self.shows_counterfactual else self.own_answers


def arrival(journey: Journey) -> Shot:
    """The photo at its leaf, with its whole rule and both machines' answers."""
    asked = len(journey.rule.tests)
    return Shot("verdict", journey=journey, reached=asked, answered=asked, labels="all")
