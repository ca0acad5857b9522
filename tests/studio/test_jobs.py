"""Commands in child processes, stopped and resumed, and workers that outlive a bad sketch."""

import asyncio
import time

import pytest

pytest.importorskip("nicegui")

import edited_studies

from pellucid.common.errors import UserError
from pellucid.explainers import editing
from pellucid.explainers.portraits import read_portraits
from pellucid.explainers.study import load_study
from pellucid.explainers.vision.running.cache import Cache
from pellucid.studio.files.study import StudyFile
from pellucid.studio.preview.drawing import Drawer
from pellucid.studio.preview.messages import Subject
from pellucid.studio.preview.worker import Worker
from pellucid.studio.session import Session


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_sketch_that_crashes_or_hangs_costs_only_its_own_preview(tmp_path):
    (tmp_path / "crash.py").write_text("import os; os._exit(3)")
    (tmp_path / "hang.py").write_text("import time; time.sleep(600)")

    async def use(worker):
        def facts(piece):
            subject = Subject(tmp_path / "exhibition.toml", {"pieces": [{"piece": piece, "name": "a"}]}, "a")
            return worker.ask(Drawer.facts, 1, subject)

        with pytest.raises(UserError, match="crashed"):
            await facts("crash.py")
        assert (await facts("perceptron")).seconds > 0
        worker.patience = 0.5
        with pytest.raises(UserError, match="did not answer"):
            await facts("hang.py")

    worker = Worker(tmp_path)
    try:
        asyncio.run(use(worker))
    finally:
        worker.close()


@pytest.mark.parametrize("resumed", [False, True])
def test_a_study_that_has_taken_the_name_meanwhile_is_not_replaced(tmp_path, monkeypatch, resumed):
    session = Session(tmp_path / "museum", {})
    monkeypatch.setattr(session.studies.queue, "add", lambda job: job)
    job = session.studies.latest[name := session.studies.start("a", ["lens", "photos"])]
    if resumed:
        session.studies.queue.stop(job)
        session.studies.resume(name)
        job = session.studies.latest[name]
    edited_studies.lens_study().save(path := session.folder.path(name))
    theirs = path.read_bytes()
    edited_studies.lens_study(1).save(job.output)
    with pytest.raises(UserError, match="is called a.study now"):
        job.afterwards(job, "done")
    session.close()
    assert path.read_bytes() == theirs and len(list(path.parent.glob("*.study"))) == 2
    assert not session.studies.unfinished


def test_a_photo_study_reports_progress_keeps_its_names_when_resumed_by_another_studio(tmp_path, monkeypatch):
    monkeypatch.setenv("PELLUCID_CACHE", str(tmp_path / "cache"))
    pytest.importorskip("torch")
    import photo_fixtures

    photo_fixtures.write_classes(tmp_path / "-photos")
    model = f"--model={photo_fixtures.__file__}:tiny_network"
    options = [model, "--input-size=64", "--concepts=2", "--picture-size=64", "--picture-steps=48", "--draft"]
    first = Session(tmp_path / "museum", {})
    job = first.studies.latest[name := first.studies.start("-a", ["lens", str(tmp_path / "-photos"), *options])]
    wait_until(lambda: job.output.exists() or not job.is_active)
    first.close()
    assert job.state == "stopped" and job.task and 0 <= job.fraction <= 1, job.error
    assert [file.name for file in first.folder.root.iterdir()] == [name] == ["-a.study"]

    second = Session(tmp_path / "museum", {})
    try:
        file = StudyFile(second.history, second.folder.path(name))
        assert "unfinished" in file.study.provenance.settings
        key = editing.concepts(file.study)[0].key
        file.edit("", lambda study: editing.name(study, key, "typed meanwhile"))
        second.studies.resume(name)
        wait_until(lambda: not second.studies.latest[name].is_active)
        assert any(Cache.default().folder.iterdir())
        emptying = second.studies.clear_cache(file.path)
        wait_until(lambda: not emptying.is_active)
        assert emptying.state == "done" and not any(Cache.default().folder.iterdir())
    finally:
        second.close()
    finished = load_study(file.path)
    assert second.studies.latest[name].state == "done" and not second.studies.unfinished
    assert finished.names[key].text == "typed meanwhile" and "unfinished" not in finished.provenance.settings
    assert all(portrait.picture for portrait in read_portraits(finished).values())
