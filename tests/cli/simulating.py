"""Runs slotbench through scripts/simulate, on machines that the tests make up. docs/simulator.md lists their keys.

    machine = example("rig")
    device(machine, "0000:04:00.0").update(link_width=1)
    done = simulate(tmp_path, machine, "run", "upload-dma", "--device", 1, "--quick", "--output", "result.json")
    assert value_of(done["upload-dma"]) == pytest.approx(link_rate(8, 1), rel=0.01)
"""
import json
import subprocess

import harness

MACHINES = harness.ROOT / "tests/simulator/machines"
SLOT = "0000:01:00.0"
HOST_LOAD_NS, VRAM_LOAD_NS, CACHE_HIT_NS = 700, 350, 150


def link_rate(speed_gts, width):
    """What simulated copies reach on such a link, in GB/s."""
    return 0.8 * speed_gts * width * (0.8 if speed_gts <= 5 else 128 / 130) / 8


def pci(address, ids, parent=None, link=(16, 16), best=None, pci_class="0604", **more):
    """A bridge, unless it has another class. A link is (GT/s, lanes)."""
    keys = ("link_speed_gts", "link_width", "max_link_speed_gts", "max_link_width")
    return {"address": address, "id": ids, "class": pci_class, "parent": parent,
            **dict(zip(keys, (*link, *(best or link)))), **more}


def card(address, parent, link=(16, 16), best=(16, 16), ids="10de:2684", **gpu):
    return pci(address, ids, parent, link, best, "0300", gpu={"name": "Simulated card", **gpu})


def desktop(*faults, link=(16, 16), **gpu):
    """One card at SLOT, on the CPU's lanes. Each fault is a dict."""
    port = pci("0000:00:01.1", "1022:14db", link=link, best=(16, 16))
    return {"devices": [port, card(SLOT, port["address"], link, **gpu)], "faults": list(faults)}


def server(switches, cards_each=2, **gpu):
    """Cards behind PCIe 4 switches, each of which has sixteen lanes to the CPU."""
    devices = []
    for switch in range(switches):
        bus = 1 + switch * (2 + cards_each)
        root, upstream = f"0000:00:{1 + switch:02x}.1", f"0000:{bus:02x}:00.0"
        devices += [pci(root, "1022:1483"), pci(upstream, "1000:c010", root)]
        for slot in range(cards_each):
            port = f"0000:{bus + 1:02x}:{slot:02x}.0"
            devices += [pci(port, "1000:c010", upstream), card(f"0000:{bus + 2 + slot:02x}:00.0", port, **gpu)]
    return {"devices": devices}


def example(name):
    return json.loads((MACHINES / f"{name}.json").read_text())


def device(machine, address):
    (found,) = [each for each in machine["devices"] if each["address"] == address]
    return found


def gpus_of(machine):
    return [each for each in machine["devices"] if "gpu" in each]


class Simulation:
    """One slotbench process, which works in `folder`. The machine is a dict or a file."""

    def __init__(self, folder, machine, *arguments, env=None):
        self.folder = folder
        self.faults = machine.get("faults", []) if isinstance(machine, dict) else []
        if isinstance(machine, dict):
            (folder / "simulated.machine").write_text(json.dumps(machine))
            machine = "simulated.machine"
        self.process = subprocess.Popen(
            [harness.ROOT / "scripts/simulate", machine, *map(str, arguments)], cwd=folder, encoding="utf-8",
            env=harness.environment({"SLOTBENCH_BUILD": str(harness.BUILD), "TMPDIR": str(folder), **(env or {})}),
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def finish(self, code=0):
        """Checks the exit code (None for any), and that every fault found its aim."""
        try:
            self.stdout, self.stderr = self.process.communicate(timeout=600)
        finally:
            self.process.kill()
        self.code = self.process.returncode
        self.said = "\n".join(line for line in self.stderr.splitlines() if not line.startswith("simulator: "))
        assert "simulator: misuse" not in self.stderr, self.stderr
        for index, fault in enumerate(self.faults):
            assert f"simulator: fault {index} struck" in self.stderr, f"nothing fitted {fault}\n{self.said}"
        assert code is None or self.code == code, f"exit {self.code}\n{self.stdout}\n{self.said}"
        return self

    @property
    def result(self):
        return harness.load_result(self.folder / "result.json")

    def __getitem__(self, name):
        return harness.benchmark(self.result, name)


def simulate(folder, machine, *arguments, code=0, env=None):
    return Simulation(folder, machine, *arguments, env=env).finish(code)


def run(folder, machine, *arguments, code=0):
    """A quick `slotbench run` that saves to result.json."""
    (folder / "result.json").unlink(missing_ok=True)
    return simulate(folder, machine, "run", *arguments, "--quick", "--seed", 1, "--output", "result.json", code=code)
