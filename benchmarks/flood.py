"""The drawing thread's time for a frame while another process floods its OSC port, on loopback."""

import multiprocessing
import os
import socket
import statistics
import time
from contextlib import suppress

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")

from pythonosc.osc_message_builder import OscMessageBuilder

FRAMES, PACKETS_A_SECOND = 90, 20_000


def packet(address: str, *values: float) -> bytes:
    builder = OscMessageBuilder(f"/pellucid/{address}")
    for value in values:
        builder.add_arg(value)
    return builder.build().dgram


FLOODS = {
    "none": [],
    "signals": [packet(f"signal/s{number}", number / 7) for number in range(50)],
    "large messages": [packet("signal/large", *[0.1] * 32), packet("signal/huge", *[0.1] * 780)],
    "unknown addresses": [packet("nothing", 1)],
    "rubbish": [b"#bundle\0" + bytes(range(256)) * 8, b"/pellucid/\xff"],
}


def flood(port: int, packets: list[bytes]) -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        while packets:
            for number in range(PACKETS_A_SECOND // 100):
                with suppress(OSError):
                    sender.sendto(packets[number % len(packets)], ("127.0.0.1", port))
            time.sleep(0.01)


def main() -> None:
    from pellucid.engine.live.loop import Loop
    from pellucid.engine.live.screen import Screen
    from pellucid.engine.venue.exhibition import Exhibition
    from pellucid.engine.venue.programme import load_programme
    from pellucid.sketches.catalog import load_piece

    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"pieces": [{"piece": "perceptron"}], "osc": {"enabled": True, "port": port}}
    programme = load_programme(Exhibition.model_validate(settings), load_piece)
    with Screen("flood", (320, 180)) as screen:
        for name, packets in FLOODS.items():
            sender, times = multiprocessing.get_context("spawn").Process(target=flood, args=(port, packets)), []
            with Loop(screen, clock=lambda times=times: len(times) / 30) as loop:
                loop.play(programme)
                loop.step()
                sender.start()
                time.sleep(1.5)
                for _ in range(FRAMES):
                    start = time.thread_time()
                    loop.step()
                    times.append(1000 * (time.thread_time() - start))
                    screen.pace()
                sender.terminate()
                sender.join()
            print(f"{name:18} median {statistics.median(times):5.2f} ms, mean {statistics.mean(times):5.2f} ms")


if __name__ == "__main__":
    main()
