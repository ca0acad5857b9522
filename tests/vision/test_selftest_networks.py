"""The network checks of `pellucid selftest` pass here, and fail when what they check is wrong."""

import json
import subprocess

import pytest
from running import PELLUCID

pytest.importorskip("timm")

from pellucid.selftest.checks import Check  # noqa: E402
from pellucid.selftest.networks import NetworkComparison  # noqa: E402


def failed(comparison):
    return [result.name for result in map(Check.run, comparison.checks()) if result.status != "ok"]


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_network_agrees_with_its_exact_copy(monkeypatch, precision):
    monkeypatch.setattr("pellucid.explainers.vision.networks.network.has_bfloat16", lambda _: precision == "bfloat16")
    compared = NetworkComparison(None)
    assert compared.precision == precision and not failed(compared)


def test_a_device_with_wrong_gradients_is_caught(monkeypatch):
    compared = NetworkComparison("cpu")
    forward = compared.network._forward
    monkeypatch.setattr(
        compared.network,
        "_forward",
        lambda inputs, *rest, **named: forward(2 * inputs.detach() - inputs, *rest, **named),
    )
    assert [name.split()[0] for name in failed(compared)] == ["Gradients", "MACO"]


def test_the_whole_command_passes_in_a_process_of_its_own(tmp_path):
    """Only a fresh process shows whether torch and OpenGL can be loaded together."""
    command = [*PELLUCID, "selftest", "--size", "64x36", "--json"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, text=True).stdout
    results = {result["name"]: result["status"] for result in json.loads(printed)["results"]}
    assert results["MACO"] == results["Golden lens"] == "ok" and "Frames of acdte" in results
