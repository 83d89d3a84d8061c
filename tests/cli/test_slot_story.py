"""The whole story, simulated: run in a CPU slot, move the card behind two chipset chips, run again, and compare."""
import json

import pytest

from harness import NO_VULKAN, load_result, slotbench
from simulating import card, desktop, pci, simulate

DELAY_NS = 570  # what the simulator adds to each load from host memory in the second slot
SCATTER_NS = 2


def behind_two_chips(**gpu):
    devices, parent = [], None
    for address, product in (("00:02.1", "14db"), ("05:00.0", "43f4"), ("06:08.0", "43f5"), ("0b:00.0", "43f4"),
                             ("0c:04.0", "43f5")):
        devices.append(pci(f"0000:{address}", f"1022:{product}", parent, (16, 4)))
        parent = devices[-1]["address"]
    return {"devices": [*devices, card("0000:0e:00.0", parent, (16, 4), **gpu)]}


def test_compare_names_both_slots_and_recovers_the_simulated_delay(tmp_path):
    for machine in (desktop(host_load_ns=650, scatter_ns=SCATTER_NS),
                    behind_two_chips(host_load_ns=650 + DELAY_NS, scatter_ns=SCATTER_NS)):
        simulate(tmp_path, machine, "run", "gpu-host-latency", "gpu-vram-latency", "--quick")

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
