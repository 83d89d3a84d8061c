"""`slotbench label`, and the label that a slot keeps from run to run."""
import json

import pytest

from harness import NO_VULKAN, slotbench
from made_up_results import full, net, save
from simulating import desktop, simulate
from test_slot_story import behind_two_chips


def label(*arguments, code=0):
    return slotbench("label", *arguments, code=code, env=NO_VULKAN)


def test_only_the_names_change(tmp_path):
    result = {**full(), "seed": 2 ** 64 - 1, "from_a_later_release": {"kept": [1, 0.1, None]}}
    file = save(tmp_path / "one.json", result)
    file.chmod(0o640)
    label(file, "--slot", 'top "x16" <b>', "--platform", "Büro")
    result["slot"]["label"], result["platform"]["name"] = 'top "x16" <b>', "Büro"
    assert json.loads(file.read_text("utf-8")) == result
    assert list(tmp_path.iterdir()) == [file] and file.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("second, cause", [("{", "two.json"), (json.dumps(net()), "no slot"), (None, "two.json")])
def test_one_bad_file_leaves_all_as_they_were(tmp_path, second, cause):
    file = save(tmp_path / "one.json", full())
    before = file.read_bytes()
    if second:
        (tmp_path / "two.json").write_text(second)
    assert cause in label(file, tmp_path / "two.json", "--slot", "top", code=2).stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize("flags", [(), ("--slot", " ")])
def test_a_name_is_needed(tmp_path, flags):
    assert "--slot" in label(save(tmp_path / "one.json", full()), *flags, code=2).stderr


def test_a_machines_file_takes_a_platform_but_not_one_label_for_all_slots(tmp_path):
    gpus = [{"address": "a", "result": full()}, {"address": "b", "result": None}]
    file = save(tmp_path / "one.json", {"schema_version": 2, "kind": "machine", "gpus": gpus})
    assert "several GPUs" in label(file, "--slot", "top", code=2).stderr
    label(file, "--platform", "Rig")
    saved = json.loads(file.read_text())
    assert saved["platform"]["name"] == saved["gpus"][0]["result"]["platform"]["name"] == "Rig"
    assert saved["gpus"][1] == gpus[1]


def test_a_slot_keeps_its_label_and_a_contradiction_is_pointed_out(tmp_path):
    def run(machine, *flags):
        text = simulate(tmp_path, machine, "run", "gpu-vram-latency", "--quick", *flags).stdout
        with open(text.split("Saved ")[1].splitlines()[0], encoding="utf-8") as file:
            return json.load(file)["slot"]["label"], " ".join(text.split())

    run(desktop(), "--slot", "top")
    name, text = run(desktop())
    assert name == "top" and "keeps the name" in text
    name, text = run(behind_two_chips())
    assert name != "top" and "slotbench label" not in text
    assert "also the name of another slot" in run(behind_two_chips(), "--slot", "top")[1]
    assert "was called “top”" in run(desktop(), "--slot", "upper")[1]
