import pytest

from pellucid.explainers.perceptron import study_of, train_point


@pytest.fixture
def worked_example(tmp_path):
    trace = train_point(0.5, -0.6, (0.8, -0.2), rate=0.1, activation="identity")
    study_of(trace, 0).save(path := tmp_path / "example.study")
    return path
