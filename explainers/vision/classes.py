"""Which of a network's outputs stand for each folder."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from pellucid.common.errors import UserError, suggest
from pellucid.explainers.vision.names import comparable_name, find_class
from pellucid.explainers.vision.networks import imagenet
from pellucid.explainers.vision.networks.network import Network, default_output_name
from pellucid.explainers.vision.schema import PhotoClass

_GENERAL_PURPOSE_OUTPUTS = 100
"""A head this wide splits everyday classes finely, so one folder may take several outputs."""
_MIN_EXTRA_OUTPUT_SHARE = 0.08
"""The share of a folder's photos that an output must win, to stand for it beside its most usual one."""
_MOST_OUTPUTS = 5
_MIN_SHARE_IF_NAMES_AGREE, _MIN_SHARE_OTHERWISE = 0.5, 0.7
"""The share of a folder's photos that its outputs must win together, for a stock network to keep its head."""


def class_names(folders: Sequence[str]) -> list[str]:
    """What each folder's class is called: its own name, or ImageNet's for an id. Namesakes are numbered."""
    names = [imagenet.name_of(folder) for folder in folders]
    for index, folder in enumerate(folders):
        name, number = names[index], 1
        while name != folder and names[index] in (*folders, *names[:index]):
            names[index] = f"{name} {(number := number + 1)}"
    return names


def named_outputs(names: Sequence[str], classes: Sequence[PhotoClass]) -> list[str]:
    """The outputs' names, where one that has only a number takes the name of the class that it stands for."""
    meanings = {output: group.name.replace("_", " ") for group in classes for output in group.outputs}
    return [
        meanings.get(number, name) if name == default_output_name(number) else name for number, name in enumerate(names)
    ]


def stated_outputs(
    folders: Sequence[str], names: Sequence[str], mapping: Mapping[str, Sequence[int | str]], *, labelled: bool
) -> dict[int, tuple[int, ...]]:
    """The outputs that the user chose, by folder index. `names` are those of all the network's outputs.

    The user chooses with a `mapping`, with ImageNet's ids as folder names, or with a file of labels (`labelled`) that
    names outputs as the folders are named.
    """
    numbers: dict[str, list[int]] = {}
    for number, name in enumerate(names):
        numbers.setdefault(comparable_name(name), []).append(number)

    def find(output: int | str) -> int:
        if str(output).isdecimal():
            if int(output) >= len(names):
                raise UserError(f"The network has no output {output}. They run from 0 to {len(names) - 1}.")
            return int(output)
        found = numbers.get(comparable_name(str(output)), [])
        if len(found) > 1:
            raise UserError(f"Outputs {found} are all called '{output}'. Give --map the number instead.")
        if not found:
            raise UserError(f"The network has no output '{output}'. {suggest(str(output), names)}")
        return found[0]

    stated = {}
    ids = [imagenet.id_in(folder) for folder in folders]
    output_ids = imagenet.output_ids(len(names)) if any(ids) else []
    for label, folder in enumerate(folders):
        if (labelled or ids[label]) and (same_name := numbers.get(comparable_name(imagenet.name_of(folder)))):
            # ImageNet has two cranes, which only their ids tell apart.
            exact = [number for number in same_name if output_ids and output_ids[number] == ids[label]]
            if exact or labelled:
                stated[label] = tuple(exact or same_name)
    if len(stated) < len(folders) and not (labelled or mapping):
        stated = {}  # The other folders may need a fitted head, which stated outputs would forbid.
    for folder, outputs in mapping.items():
        if not outputs:
            raise UserError(f"--map gives no output for {folder}. Write it as --map {folder}=385,386.")
        stated[find_class(folder, folders)] = tuple(dict.fromkeys(find(output) for output in outputs))
    for output, count in Counter(output for group in stated.values() for output in group).items():
        if count > 1:
            raise UserError(f"Output {output} is given to two folders. Give each its own with --map.")
    return stated


def match_outputs(
    folders: Sequence[str], votes: Sequence[Counter[int]], stated: Mapping[int, tuple[int, ...]], network: Network
) -> list[tuple[int, ...]] | str:
    """Each folder's outputs, or else a sentence on why a stock network needs a new head.

    `votes` counts, for each folder, how often each output was its photos' top answer. `stated` is from
    `stated_outputs`. A user's own network is refused where a stock one would get a new head.
    """
    names, taken = network.output_names, {output for group in stated.values() for output in group}
    outputs = [
        stated.get(label) or (usual[0], *(output for output in usual[1:] if output not in taken))
        for label, usual in enumerate(_usual_outputs(votes, len(names)))
    ]
    uses = Counter(output for group in outputs for output in group)
    shared = next((output for output, count in uses.items() if count > 1), None)
    stock = network.origin.stock and not network.origin.weights
    reason = None
    if shared is not None:
        pair = [folder for folder, group in zip(folders, outputs, strict=True) if shared in group]
        reason = f"{network.name} calls both {pair[0]} and {pair[1]} '{names[shared]}'."
    elif stock:
        for label, (folder, group) in enumerate(zip(folders, outputs, strict=True)):
            if label not in stated and not _has_outputs_for(folder, group, votes[label], names):
                share = votes[label][group[0]] / votes[label].total()
                reason = (
                    f"{network.name} has no output for {folder}: "
                    f"its most usual answer is '{names[group[0]]}' ({group[0]}), for {share:.0%} of the photos."
                )
                break
    if reason and (stated or not stock):
        cure = "Say which outputs each folder means, with --map FOLDER=NUMBER or --labels, or give --fit-head."
        if network.size_assumed:
            cure = f"If it was not trained at {network.size} pixels, give its size with --input-size. {cure}"
        raise UserError(f"{reason} {cure}")
    return reason or outputs


def require_right_size(network: Network, accuracy: float, classes: int) -> None:
    """Refuse a network that mostly fails at an input size which was only assumed. `accuracy` is from 0 to 1."""
    chance = 1 / max(classes, 2)
    if network.size_assumed and not network.fitted_head and accuracy < chance + (1 - chance) / 3:
        raise UserError(
            f"{network.name} is right for only {accuracy:.0%} of the held-out photos at {network.size} pixels, a size "
            "that was assumed. Give the size that it was trained at with --input-size, and check --mean, --std and "
            f"the order of --labels. --input-size {network.size} explains it as it is."
        )


def _usual_outputs(votes: Sequence[Counter[int]], width: int) -> list[tuple[int, ...]]:
    """The outputs that each folder's photos mostly get. Only a folder's first may also be another folder's."""
    shares = [{output: count / tally.total() for output, count in tally.most_common()} for tally in votes]
    firsts = [next(iter(share)) for share in shares]
    if width < _GENERAL_PURPOSE_OUTPUTS:
        return [(first,) for first in firsts]

    def belongs(output: int, folder: int) -> bool:
        rival = max((share.get(output, 0) for other, share in enumerate(shares) if other != folder), default=0)
        often = shares[folder][output] >= _MIN_EXTRA_OUTPUT_SHARE and votes[folder][output] > 1
        return often and output not in firsts and shares[folder][output] > rival

    return [
        (first, *(output for output in shares[folder] if belongs(output, folder)))[:_MOST_OUTPUTS]
        for folder, first in enumerate(firsts)
    ]


def _has_outputs_for(folder: str, outputs: Sequence[int], votes: Counter[int], names: Sequence[str]) -> bool:
    """Whether a stock network has outputs for this folder, and not merely for something that looks like it.

    Sunflowers get "daisy" as steadily as daisies do. So a folder that is named after a thing in ImageNet's
    dictionary must share a word with its outputs. Any other name ("room 4", "Elefanten") is judged by its votes.
    """
    share = sum(votes[output] for output in outputs) / votes.total()
    described = " ".join(
        imagenet.dictionary().get(comparable_name(names[output]), comparable_name(names[output])) for output in outputs
    )
    name = comparable_name(folder)
    words = re.findall(r"[^\W\d]{3,}", name)
    if any(re.search(rf"\b{word.removesuffix('s')[:4]}|{word.removesuffix('s')}\b", described) for word in words):
        return share >= _MIN_SHARE_IF_NAMES_AGREE
    is_a_thing = any(form in imagenet.dictionary() for form in (name, name.removesuffix("s"), name.removesuffix("es")))
    return share >= _MIN_SHARE_OTHERWISE and not is_a_thing
