"""The studio's three speeds, as Chromium sees them. Usage: studio.py [parameters] [opening] [busy]

parameters  from a control's change until the new 1280x720 picture is on the canvas
opening     from asking for a study of 100 classes until its page is drawn with its pictures
busy        the first again, while a study of made-up photos computes with an untrained ResNet-18 (needs torch)
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from studio_driver import PATIENCE_MS, Studio, chromium, enter, field, press

RUNS = 4
CHANGES = {
    "perceptron": {"Open": ("0.3", "0.7"), "Layers": ("20", "30"), "Seed": ("2", "3")},
    "mlp": {"Open": ("0.3", "0.7"), "Boundaries": ("10", "20"), "Seed": ("2", "3")},
    "lens": {"Open": ("0.3", "0.7"), "Palette": ("#f80, #08f", "#8f0, #80f"), "Seed": ("2", "3")},
    "acdte": {"Open": ("0.3", "0.7"), "Palette": ("#f80, #08f", "#8f0, #80f"), "Seed": ("2", "3")},
}
CHANGE_AND_WAIT = """(input, value) => new Promise((done) => {
    const began = performance.now();
    new MutationObserver(() => requestAnimationFrame(() => done(performance.now() - began)))
        .observe(document.querySelector("canvas"), { attributeFilter: ["data-frames"] });
    input.value = value;
    input.dispatchEvent(new Event("change"));
})"""
PICTURES_SHOWN = """() => {
    const pictures = [...document.querySelectorAll(".portrait img")].slice(0, 4);
    return window.did_handshake && pictures.length && pictures.every((one) => one.naturalWidth) && performance.now();
}"""
UNTRAINED = "import timm\n\ndef network():\n    return timm.create_model('resnet18', num_classes=3)\n"


def parameters(studio, page, pieces=tuple(CHANGES)):
    for piece in pieces:
        (studio.folder / "exhibition.toml").write_text(f'[[pieces]]\npiece = "{piece}"\n')
        page.goto(f"{studio.address}piece?name={piece}")
        page.locator("canvas[data-frames]").wait_for()
        results = []
        for label, values in CHANGES[piece].items():
            times = []
            for run in range(RUNS):
                page.wait_for_timeout(150)
                times.append(field(page, label).evaluate(CHANGE_AND_WAIT, values[run % 2]))
            results.append(f"{label.lower()} {statistics.median(times):.0f} ms (at most {max(times):.0f})")
        print(f"{piece}: {', '.join(results)}", flush=True)


def opening(studio, page):
    import lens_fixtures

    study = lens_fixtures.made_up_study(classes=100, concepts=10, photos=100, thumbnails=True)
    study.save(file := studio.folder / "atlas.study")
    times = []
    for _ in range(RUNS):
        file.touch()  # Or the studio would still have it open.
        page.goto(f"{studio.address}study?file=atlas.study")
        times.append(page.wait_for_function(PICTURES_SHOWN).json_value() / 1000)
    size = f"100 classes, 1,000 concepts, 10,000 photos, {file.stat().st_size / 1e6:.0f} MB"
    print(f"opening {size}: {statistics.median(times):.2f} s (at most {max(times):.2f})", flush=True)


def busy(studio, page):
    import photo_fixtures

    photo_fixtures.write_classes(studio.folder / "photos", count=150)
    (studio.folder / "untrained.py").write_text(UNTRAINED)
    page.goto(f"{studio.address}new-study?kind=lens")
    page.get_by_text("More options").click()
    for label, text in {"Photos": "photos", "Model": "untrained.py:network", "Naming model": "none"}.items():
        enter(page, label, text)
    field(page, "Fit head").check(timeout=5000)
    press(page, "Start")
    page.locator(".status", has_text="%").wait_for()
    print("While a study computes:")
    parameters(studio, page, ("perceptron", "lens"))
    page.goto(f"{studio.address}studies")
    page.get_by_role("button", name="Stop photos").click(timeout=5000)  # It is there only if the study ran throughout.


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top:
        private = {"PELLUCID_CACHE": f"{top}/cache", "PELLUCID_DATA": f"{top}/data"}
        with Studio(Path(top, "museum"), **private) as studio, chromium() as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(5 * PATIENCE_MS)
            page.goto(studio.address)
            time.sleep(2)
            for name in sys.argv[1:] or ("parameters", "opening", "busy"):
                {"parameters": parameters, "opening": opening, "busy": busy}[name](studio, page)
