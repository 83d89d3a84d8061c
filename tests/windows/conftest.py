"""A throwaway Wine installation, shared by the tests of the Windows build."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import LAVAPIPE, ROOT


class Wine:
    build = Path(os.environ.get("SLOTBENCH_WINDOWS_BUILD", ROOT / "build-windows")).resolve()

    def __init__(self, prefix):
        self.env = {**os.environ, "WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
                    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
                    "VK_DRIVER_FILES": LAVAPIPE, "VK_ICD_FILENAMES": LAVAPIPE}

    def quietly(self, *command):
        subprocess.run(command, env=self.env, check=True, timeout=300,
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def run(self, program, *arguments, code=0, cwd=None, env=None):
        # Files, because Wine's services inherit the streams and would hold a pipe open for as long as they live.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            done = subprocess.run(["wine", program, *map(str, arguments)], env={**self.env, **(env or {})}, cwd=cwd,
                                  timeout=240, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
            out.seek(0)
            err.seek(0)
            done.stdout, done.stderr = out.read().decode(), err.read().decode()
        assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def slotbench(self, *arguments, **options):
        return self.run(self.build / "slotbench.exe", *arguments, **options)


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    installation = Wine(tmp_path_factory.mktemp("wine"))
    installation.quietly("wineserver", "--persistent=600")  # or each program would start Wine anew
    try:
        installation.quietly("wine", "cmd", "/c", "exit")  # the first program fills the prefix
        yield installation
    finally:
        installation.quietly("wineserver", "--kill")
        installation.quietly("wineserver", "--wait")
        shutil.rmtree(installation.env["WINEPREFIX"])  # it is most of a gigabyte
