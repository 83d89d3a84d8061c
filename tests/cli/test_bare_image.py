"""An image that has NVIDIA's Vulkan driver and little else. Lavapipe stands in for that driver, under its name."""
import json
from pathlib import Path

import pytest

from harness import BUILD, LAVAPIPE, NO_VULKAN, parse_result, slotbench


def image(folder, loader, nvidia):
    """The environment of a machine with or without each. An empty file hides the system's library."""
    if not loader:
        for name in ("libvulkan.so", "libvulkan.so.1"):
            (folder / name).touch()
    if nvidia == "works":
        driver = Path(json.loads(Path(LAVAPIPE.split(":")[0]).read_text())["ICD"]["library_path"])
        (folder / "libEGL_nvidia.so.0").symlink_to(next(Path("/usr/lib").glob(f"*/{driver.name}")))
    elif nvidia == "broken":
        (folder / "libEGL_nvidia.so.0").symlink_to(BUILD / "tests/layer/libkeep_loaded.so")
    else:
        (folder / "libEGL_nvidia.so.0").touch()
    (folder / "sys/bus/pci/devices").mkdir(parents=True)
    return {**NO_VULKAN, "LD_LIBRARY_PATH": str(folder)}


ARGUMENTS = ("run", "gpu-host-latency", "--quick", "--precision", 50, "--sysfs", "sys", "--output", "-")


@pytest.mark.parametrize("loader", [False, True], ids=["no loader", "a loader that finds no driver"])
def test_nvidias_driver_is_opened_directly(tmp_path, loader):
    done = slotbench(*ARGUMENTS, env=image(tmp_path, loader, "works"), cwd=tmp_path)
    assert parse_result(done.stdout)["benchmarks"][0]["headline"]["value"] > 0


@pytest.mark.parametrize("loader, nvidia, named, not_named", [
    (False, "absent", "loader was not found", "Install the GPU's Vulkan driver"),
    (True, "absent", "Install the GPU's Vulkan driver", "loader"),
    (False, "broken", "MIG", "Install"),
])
def test_what_is_really_missing_is_named(tmp_path, loader, nvidia, named, not_named):
    said = " ".join(slotbench(*ARGUMENTS, env=image(tmp_path, loader, nvidia), cwd=tmp_path, code=3).stderr.split())
    assert named in said and not_named not in said
