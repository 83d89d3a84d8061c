"""Bad input to `run` gets one line that names the cause, its exit code, and no file."""
import pytest

from harness import NO_VULKAN, load_result, slotbench

BRIEF = ["cpu-host-latency", "--quick", "--precision", "50"]


@pytest.mark.parametrize("arguments, code, cause", [
    (["gpu-host-latensy"], 2, "no benchmark 'gpu-host-latensy'"),
    (["net-stream"], 2, "net run"),
    (["soak"], 2, "--soak"),
    (["--device", "Voodoo"], 2, "no device matches 'Voodoo'"),
    (["--device", "9"], 2, "no device matches"),
    (["--device", "discrete"], 3, "no discrete device"),
    (["--sizes", "0"], 2, "zero"),
    (["--sizes", "1,5M"], 2, "write 1.5 MiB as 1536K"),
    (["--sizes", "4Q"], 2, "'4Q'"),
    (["--sizes", "99999999999999999999"], 2, "too large"),
    (["--sizes", "\x1b[2J"], 2, "\ufffd[2J"),
    (["--precision", "0"], 2, "--precision"),
    (["--precision", "nan"], 2, "--precision"),
    (["--stride", "6"], 2, "multiple of 4"),
    (["--order", "sideways"], 2, "random or linear"),
    (["--seed", "-1"], 2, "--seed"),
    (["--soak", "inf"], 2, "--soak"),
    (["--memory-type", "31"], 2, "memory type 31"),
    (["--probe-event", "cycles"], 2, "PMU/TERMS/"),
    (["--attachment", "glue"], 2, "glue"),
    (["--attachment", "pch"], 2, "cpu or chipset"),
    *[(["--expect-gpus", count], 2, "--expect-gpus") for count in ("", "-1", "two", "1.5", "99999999999")],
    (["--numa", "4096"], 2, "4096"),
    (["--slot", " "], 2, "blank"),
    (["--frobnicate"], 2, "--frobnicate"),
    (["--output", "missing/result.json"], 2, "missing/result.json"),
    (["--output", "."], 2, "directory"),
    (["--output-dir", "/dev/null/results"], 2, "/dev/null/results"),
    (["--output", "-", "--device", "all"], 2, "a file each"),
    (["--output", "-", "--numa", "all"], 2, "a file each"),
    (["--expect-gpus", "2"], 4, "2"),
])
def test_bad_input(arguments, code, cause, tmp_path):
    done = slotbench("run", *arguments, code=code, cwd=tmp_path)
    # A fault that shows only once the device is open comes after the notice that it is a software device.
    (line,) = done.stderr.split("be measured.\n")[-1].splitlines()
    assert cause in line and done.stdout == ""
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_the_platforms_own_folder_is_checked_before_measuring(tmp_path):
    (tmp_path / "board").write_text("in the way")
    (line,) = slotbench("run", *BRIEF, "--platform", "board", "--output-dir", tmp_path, code=2).stderr.splitlines()
    assert str(tmp_path / "board") in line


def test_an_unknown_command_points_to_run():
    assert "slotbench run NAME" in slotbench("gpu-host-latency", code=2).stderr


@pytest.mark.parametrize("command", ["run", "devices"])
def test_no_driver_is_exit_3_with_what_to_install(command, tmp_path):
    assert "driver" in slotbench(command, code=3, env=NO_VULKAN, cwd=tmp_path).stderr


def test_a_link_that_cannot_be_read_does_not_meet_an_expectation(tmp_path):
    slotbench("run", *BRIEF, "--expect-link", "5x16", "--output", tmp_path / "kept.json", code=4)
    assert load_result(tmp_path / "kept.json")["benchmarks"][0]["status"] == "measured"


def test_names_stay_text_and_stay_inside_the_folder(tmp_path):
    label = "../../\x1b[31m<b>größe"
    done = slotbench("run", *BRIEF, "--platform", "/etc/..", "--slot", label, "--machine", "rack 7", "--device", "all",
                     "--numa", "all", "--output-dir", tmp_path / "out")
    paths = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert paths and all(path.parent == tmp_path / "out/etc" for path in paths)
    result = load_result(paths[0])
    assert (result["slot"]["label"], result["platform"]["name"], result["platform"]["machine"]) == (
        label, "/etc/..", "rack 7")
    assert "\x1b" not in done.stdout + done.stderr
