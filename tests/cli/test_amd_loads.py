"""AMD compiles a uniform chase to scalar loads, which have a cache of their own. Both forms must be what they claim."""
import glob
import os
import re
import subprocess

import pytest

from harness import BUILD

RADV = ":".join(glob.glob("/usr/share/vulkan/icd.d/radeon_icd*.json"))


def chase_loads(family, form):
    """The kinds of the loads in the block that has the most of them, which is the chase's unrolled loop."""
    env = {**os.environ, "VK_DRIVER_FILES": RADV, "VK_ICD_FILENAMES": RADV, "NODEVICE_SELECT": "1",
           "RADV_FORCE_FAMILY": family, "RADV_DEBUG": "shaders,nocache", "ASAN_OPTIONS": "detect_leaks=0"}
    done = subprocess.run([BUILD / "tests/tools/compile_chase", form], env=env, capture_output=True, text=True,
                          check=True)
    blocks = re.split(r"^BB\d+:", done.stderr.partition("disasm:")[2], flags=re.MULTILINE)
    return max((re.findall(r"^\s+(s_buffer_load|buffer_load)_\w+", block, re.MULTILINE) for block in blocks), key=len)


@pytest.mark.skipif(not RADV, reason="RADV is not installed")
@pytest.mark.parametrize("family", ["vega10", "navi21", "gfx1100"])
@pytest.mark.parametrize("form, instruction", [("scalar", "s_buffer_load"), ("vector", "buffer_load")])
def test_the_chase_compiles_to_the_loads_that_were_asked_for(family, form, instruction):
    assert chase_loads(family, form) == [instruction] * 16
