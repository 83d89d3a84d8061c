"""Saving never destroys what it was not asked to replace."""
import json
import stat
import subprocess

import pytest

from harness import BINARY, NO_VULKAN, ROOT, environment, slotbench

RESULT = ROOT / "tests/released/version-1-gpu.json"
TEXT = RESULT.read_text()
SAVING = {"report": ("report", RESULT, "--format", "csv"),
          "result": ("net", "ntb", "--import", ROOT / "tests/fuzz/seeds/ntb_perf/run")}
BEGINNING = {"report": "file,source,", "result": "{"}
either_kind = pytest.mark.parametrize("kind", SAVING)


def save(kind, *arguments, code=0):
    return slotbench(*SAVING[kind], *arguments, code=code, env=NO_VULKAN)


@either_kind
@pytest.mark.parametrize("descriptor, stream", [(1, "stdout"), (2, "stderr")])
def test_a_name_for_an_open_file_adds_to_it(kind, descriptor, stream, tmp_path):
    """The link is made as /dev/stdout is, so that a failure cannot harm the real one."""
    link, log = tmp_path / stream, tmp_path / "log"
    link.symlink_to(f"/proc/self/fd/{descriptor}")
    log.write_text("earlier\n")
    with open(log, "a") as opened:
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: opened}
        subprocess.run([BINARY, *SAVING[kind], "--output", link], env=environment(NO_VULKAN), check=True, **streams)
    assert link.is_symlink() and log.read_text().startswith("earlier\n" + BEGINNING[kind])
    if kind == "result":
        assert json.loads(log.read_text().removeprefix("earlier\n"))["benchmarks"]


@either_kind
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(kind, mode, tmp_path):
    (tmp_path / "out").write_text("old")
    (tmp_path / "out").chmod(mode)
    save(kind, "--output", tmp_path / "out")
    assert (tmp_path / "out").read_text().startswith(BEGINNING[kind])
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == mode


@either_kind
def test_no_link_is_replaced(kind, tmp_path):
    (tmp_path / "dangling").symlink_to("new")
    (tmp_path / "loop").symlink_to("loop")
    save(kind, "--output", tmp_path / "dangling")
    assert "symbolic links" in save(kind, "--output", tmp_path / "loop", code=2).stderr
    assert (tmp_path / "dangling").is_symlink() and (tmp_path / "loop").is_symlink()
    assert (tmp_path / "new").read_text().startswith(BEGINNING[kind])


@pytest.mark.parametrize("stored", [
    TEXT.encode(), TEXT[:900].encode(), TEXT[:900].encode("utf-16"), b'{"schema_version": 7}',
    json.dumps({**json.loads(TEXT), "schema_version": 7}).encode(), b'{"platform": {"name": "B\xfcro"}, "a": 1}',
], ids=["whole", "cut", "cut-utf-16", "bare", "newer", "ansi"])
def test_a_report_replaces_no_result_whatever_its_state(stored, tmp_path):
    (tmp_path / "kept").write_bytes(stored)
    assert "would replace" in save("report", "--output", tmp_path / "kept", code=2).stderr
    assert (tmp_path / "kept").read_bytes() == stored


def test_a_report_replaces_an_earlier_report(tmp_path):
    for _ in range(2):
        slotbench("report", RESULT, "--output", tmp_path / "page.html", env=NO_VULKAN)


def test_advice_names_the_flag_and_the_help_that_apply():
    assert "with --output-dir." in save("result", "--output-dir", "/proc", code=2).stderr  # closed even to root
    assert "`slotbench net run --help`" in slotbench("net", "run", "--port", 70000, code=2).stderr
