"""The neighbour mode of scripts/versus-nvbandwidth. A stand-in for PyTorch picks the simulated GPU's neighbour."""
import json
import subprocess

import pytest

from harness import BUILD, ROOT
from simulating import desktop

NEIGHBOURS = {"idle": "none", "uploads": "uploads", "matrices": "compute", "frames": "desktop"}


@pytest.mark.parametrize("disturbs, code", [(True, 0), (False, 4)])
def test_each_neighbour_is_started_and_a_missing_alarm_is_a_missed_target(tmp_path, disturbs, code):
    for kind, neighbour in NEIGHBOURS.items():
        (tmp_path / kind).write_text(json.dumps(desktop(neighbour=neighbour if disturbs else "none")))
    (tmp_path / "now").write_text("idle")
    programs = {"slotbench": f'exec "{BUILD}/simulated_slotbench" "$(cat now)" "$@"',
                "python": "echo $3 > now; echo ready; cat > /dev/null; echo idle > now"}
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    done = subprocess.run([ROOT / "scripts/versus-nvbandwidth", "/bin/false", "--only", "neighbours", "--slotbench",
                           "slotbench", "--python", "./python"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    assert (done.stdout.count(" met "), done.stdout.count("MISSED")) == ((8, 0) if disturbs else (4, 4))
