"""A throwaway Wine installation, shared by the tests of the Windows build."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import LAVAPIPE, ROOT


class Wine:
    build = Path(os.environ.get("SLOTBENCH_WINDOWS_BUILD", ROOT / "build-windows")).resolve()

    def __init__(self, prefix):
        self.env = {**os.environ, "WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
                    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
                    "VK_DRIVER_FILES": LAVAPIPE, "VK_ICD_FILENAMES": LAVAPIPE}

    def quietly(self, *command):
        """Wine's services inherit the streams, and would hold a pipe open for as long as they live."""
        subprocess.run(command, env=self.env, check=True, timeout=300,
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def run(self, program, *arguments, code=0, cwd=None, env=None):
        done = subprocess.run(["wine", program, *map(str, arguments)], env={**self.env, **(env or {})}, cwd=cwd,
                              timeout=400, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def slotbench(self, *arguments, **options):
        return self.run(self.build / "slotbench.exe", *arguments, **options)


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    installation = Wine(tmp_path_factory.mktemp("wine"))
    installation.quietly("wineserver", "--persistent=600")  # or each program would start Wine anew
    try:
        installation.quietly("wineboot", "--init")
        yield installation
    finally:
        installation.quietly("wineserver", "--kill")
        installation.quietly("wineserver", "--wait")
        shutil.rmtree(installation.env["WINEPREFIX"])  # it is most of a gigabyte
