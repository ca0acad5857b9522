"""The doctor's checks of show control, sound and outputs."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing

from pellucid.common.text import listed
from pellucid.engine.live.osc.inbox import Inbox
from pellucid.engine.live.osc.outbox import Outbox, packet_of
from pellucid.engine.live.sound.speaker import Speaker
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.findings import Finding
from pellucid.engine.venue.osc import OscSettings
from pellucid.engine.venue.outputs import displays_of
from pellucid.engine.venue.sound import SoundSettings
from pellucid.engine.venue.warps import OutputLayout

_REFUSAL_SECONDS = 0.3
_MOST_STRETCH = 1.1


def check_osc(settings: OscSettings) -> Iterator[Finding]:
    """Try the port, and send each receiver one /pellucid/now/alive."""
    if not settings.enabled:
        if settings.model_fields_set - {"enabled"}:
            yield Finding("note", "OSC", "It is off. To use it, set enabled = true under [osc].")
        return
    with closing(Inbox(settings)) as inbox:
        inbox.messages(0)
    if inbox.trouble:
        yield Finding("fix", "OSC", inbox.trouble)
    elif settings.address.is_loopback:
        yield Finding("ok", "OSC", f"Port {settings.port} is free, for programs on this computer.")
    else:
        yield Finding("note", "OSC", f"Anyone who can reach port {settings.port} can control the show.")
    for name in settings.send:
        with closing(Outbox(name)) as outbox:
            outbox.send(packet_of("alive"), 0)
            time.sleep(_REFUSAL_SECONDS)
            if outbox.is_absent(0):
                yield Finding("fix", "OSC", f"There is no receiver at {name}. Start it, or change 'send' under [osc].")
            else:
                yield Finding("ok", "OSC", f"{name} did not refuse /pellucid/now/alive. Check that it arrived.")


def check_sound(settings: SoundSettings) -> Iterator[Finding]:
    """List the sound devices, and open the exhibition's, in silence. With sound off and no device named, it says so."""
    if not (settings.enabled or settings.device):
        yield Finding("ok", "Sound", "It is off. To list the devices, add --sound.")
        return
    with closing(Speaker(settings, lambda level, text: None)) as speaker:
        while not (answer := speaker.answer):
            time.sleep(0.05)
    if answer.trouble:
        advice = "Connect one, or change 'device' under [sound]."
        yield Finding("fix" if settings.enabled else "note", "Sound", f"{answer.trouble} {advice}")
    else:
        devices = listed(map(repr, answer.devices), 20) or "no device by name"
        chosen, off = repr(settings.device) if settings.device else "The system's own", not settings.enabled
        yield Finding("ok", "Sound", f"This computer has {devices}. {chosen} opens.{' Sound is off.' * off}")


def check_outputs(exhibition: Exhibition, sizes: Sequence[tuple[int, int]]) -> Iterator[Finding]:
    """Check the outputs against displays of these sizes."""
    for output, display in enumerate(displays_of(exhibition.outputs), start=1):
        if display >= len(sizes):
            advice = "Connect it and extend the desktop to it, or change [[outputs]]."
            yield Finding("fix", "Outputs", f"There is no display {display}, for output {output}. {advice}")
    layout = OutputLayout.of(exhibition.outputs, exhibition.screen, dict(enumerate(sizes)))
    width, height = layout.size
    yield Finding("ok", "Outputs", f"They make one picture of {width}x{height}. Align them with 'pellucid calibrate'.")
    for warp in (warp for display in layout.displays for warp in display.warps):
        stretch = warp.pixel[0] * width / (warp.pixel[1] * height)
        if max(stretch, 1 / stretch) > _MOST_STRETCH:
            advice = "Unless the projector's angle undoes that, check its region."
            yield Finding("note", "Outputs", f"Output {warp.output + 1} stretches its part of the picture. {advice}")
