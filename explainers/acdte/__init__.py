"""ACDTE: a network's reasoning as a decision tree whose questions are visual concepts.

The names here read a study, and need only the base install. `fit` computes one, which needs torch and
scikit-learn, and `new_photo` applies it to another photo.
"""

from pellucid.explainers.acdte.findings import Findings, concept_photos
from pellucid.explainers.acdte.schema import Explanation, read_explanation
from pellucid.explainers.acdte.tree import Node, Rule, Test, Tree

__all__ = ["Explanation", "Findings", "Node", "Rule", "Test", "Tree", "concept_photos", "read_explanation"]
