"""From a shot to its tableau."""

from functools import lru_cache

from pellucid.sketches.lens import closeup, cluster_map, constellation, meetings, plate
from pellucid.sketches.lens.shots import Shot
from pellucid.sketches.lens.tableau import Setting, Tableau

_LAYOUTS = {
    "title": constellation.title,
    "noise": constellation.noise,
    "forming": constellation.forming,
    "drifting": constellation.drifting,
    "constellation": constellation.constellation,
    "map": cluster_map.cluster_map,
    "photo": meetings.photo,
    "concept": closeup.closeup,
    "steps": closeup.steps,
    "bridge": meetings.bridge,
    "plate": plate.plate,
}


@lru_cache(maxsize=128)
def tableau_of(setting: Setting, shot: Shot) -> Tableau:
    return _LAYOUTS[shot.kind](setting, shot)
