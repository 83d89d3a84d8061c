"""The whole story, simulated: run in a CPU slot, move the card behind two chipset chips, run again, and compare."""
import json

import pytest

from harness import NO_VULKAN, load_result, slotbench
from posed_gpus import CHIPSET_SLOT, DISCRETE, add_chipset_slot, add_cpu_slot
from posing import Run

DELAY_NS = 570  # what the layer adds to each load from host memory in the second slot
SCATTER_NS = 2
CARD = {**DISCRETE, "host_load_ns": 650, "vram_load_ns": 350, "scatter_ns": SCATTER_NS, "period_ns": 10}
MOVED_CARD = {**CARD, "address": CHIPSET_SLOT, "host_load_ns": CARD["host_load_ns"] + DELAY_NS}


def test_compare_names_both_slots_and_recovers_the_simulated_delay(tmp_path):
    for card, add_slot, sysfs in ((CARD, add_cpu_slot, "before"), (MOVED_CARD, add_chipset_slot, "after")):
        add_slot(tmp_path / sysfs)
        Run(tmp_path, card, "run", "gpu-host-latency", "gpu-vram-latency", "--quick", "--sysfs", sysfs).finish()

    def compare(*arguments, code=0):
        return slotbench("compare", "results", *arguments, cwd=tmp_path, env=NO_VULKAN, code=code).stdout

    compared = {each["benchmark"]: each for each in json.loads(compare("--json"))["comparisons"]}
    host, control = compared["gpu-host-latency"], compared["gpu-vram-latency"]
    (near,), (far,) = ([load_result(tmp_path / path) for path in host[side]] for side in ("baseline", "other"))
    assert (near["source"], near["slot"]["attachment"], near["slot"]["chipset_hops"]) == ("simulated", "cpu", 0)
    assert (far["source"], far["slot"]["attachment"], far["slot"]["chipset_hops"]) == ("simulated", "chipset", 2)

    # Whatever chains are drawn, neither run's mean can be further off than the scatter.
    assert host["delta"] == pytest.approx(DELAY_NS, abs=2 * SCATTER_NS)
    assert control["delta"] == pytest.approx(0, abs=2 * SCATTER_NS)
    low, high = host["delta_ci95"]
    assert host["significant"] and 0.9 * DELAY_NS < low < DELAY_NS < high < 1.1 * DELAY_NS
    assert not control["significant"]

    text = compare("--fail-above", 50, code=4)
    assert near["slot"]["label"] in text and far["slot"]["label"] in text and "simulat" in text.lower()
