"""slotbench.exe under Wine, on lavapipe."""
import json
import re
import shutil
import subprocess
from functools import partial

import pytest

from harness import ROOT, benchmark, check_main_job, load_result, parse_result, slotbench

MEASURED = ["gpu-host-latency", "cpu-vram-latency", "upload-dma", "upload-cpu", "download-cpu"]
BRIEFLY = ["--quick", "--precision", "20"]


@pytest.fixture(scope="module")
def saved(wine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "Messung ü 測定"
    folder.mkdir()
    done = wine.slotbench("run", *MEASURED, *BRIEFLY, "--slot", "Steckplatz ü 二", "--output-dir", "結果", cwd=folder)
    (file,) = [path for path in folder.rglob("*") if path.is_file()]
    assert "Messung ü 測定\\結果" in done.stdout
    return file


def test_the_system_layer(wine):
    assert "[  PASSED  ]" in wine.run(wine.build / "tests/unit_tests.exe", "--gtest_brief=1").stdout


def test_it_needs_only_what_windows_has(wine):
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", wine.build / "slotbench.exe"], text=True)
    needed = set(re.findall(r"dll name: (\S+)\.dll", headers.lower()))
    assert "kernel32" in needed
    assert needed <= {"advapi32", "bcrypt", "cfgmgr32", "iphlpapi", "kernel32", "msvcrt", "mswsock", "powrprof",
                      "setupapi", "user32", "winmm", "ws2_32"}


def test_a_real_measurement(saved):
    result = load_result(saved)
    for name in MEASURED:
        assert benchmark(result, name)["headline"]["value"] > 0
    assert result["slot"]["label"] == "Steckplatz ü 二"
    assert result["device"]["crosses_pcie"] is False
    assert result["platform"]["os"].startswith("Wine") and result["platform"]["cpu"] and result["platform"]["machine"]


def test_the_zips_program_does_its_job_in_an_empty_folder(wine, tmp_path):
    subprocess.run([ROOT / "scripts/package", "windows", "--windows-build", wine.build, "--output", tmp_path],
                   check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.zip")), tmp_path / "unpacked")
    (program,) = tmp_path.glob("unpacked/*/slotbench.exe")
    check_main_job(partial(wine.run, program), tmp_path / "empty folder")


def test_results_compare_across_systems(wine, saved, tmp_path):
    shutil.copy(saved, tmp_path / "b-windows.json")
    slotbench("run", MEASURED[0], *BRIEFLY, "--output", tmp_path / "a-linux.json")
    for file in tmp_path.glob("*.json"):  # on a busy machine a figure is marked unreliable, and then not compared
        result = load_result(file)
        for each in (result, *result["benchmarks"]):
            each["warnings"] = [found for found in each["warnings"] if found["severity"] != "unreliable"]
        file.write_text(json.dumps(result))
    on_linux = json.loads(slotbench("compare", "a-linux.json", "b-windows.json", "--json", cwd=tmp_path).stdout)
    on_windows = json.loads(wine.slotbench("compare", "*.json", "--json", cwd=tmp_path).stdout)
    (linux,), (windows,) = on_linux["comparisons"], on_windows["comparisons"]
    assert linux["benchmark"] == MEASURED[0]
    assert windows["delta"] == pytest.approx(linux["delta"])
    assert windows["delta_ci95"] == pytest.approx(linux["delta_ci95"])


def test_a_report(wine, saved, tmp_path):
    wine.slotbench("report", saved.parent, "--output", "報告.html", cwd=tmp_path)
    page = (tmp_path / "報告.html").read_text(encoding="utf-8")
    assert "<svg" in page and "Steckplatz ü 二" in page


def test_explain_label_and_the_exports(wine, saved, tmp_path):
    assert "unreliable" in wine.slotbench("explain", "gpu_busy").stdout
    shutil.copy(saved, tmp_path / "run.json")
    wine.slotbench("label", "run.json", "--slot", "oben ü", cwd=tmp_path)
    assert load_result(tmp_path / "run.json")["slot"]["label"] == "oben ü"
    wine.slotbench("report", "run.json", "--format", "prometheus", "--output", "run.prom", cwd=tmp_path)
    assert "# TYPE slotbench_" in (tmp_path / "run.prom").read_text(encoding="utf-8")


def test_tcp_on_loopback_and_a_reason_for_raw_frames(wine):
    result = parse_result(wine.slotbench("net", "run", "--quick", "--output", "-").stdout)
    assert benchmark(result, "net-stream")["headline"]["value"] > 0
    assert benchmark(result, "net-round-trip")["headline"]["value"] > 0
    assert benchmark(result, "net-raw")["status"] == "skipped" and benchmark(result, "net-raw")["reason"]


def test_what_needs_linux_says_so(wine):
    done = wine.slotbench("run", "gpu-host-bandwidth", *BRIEFLY, "--probes", "--output", "-")
    assert "needs Linux" in json.dumps(parse_result(done.stdout))


def test_a_path_that_cannot_be_written(wine, tmp_path):
    assert "cannot write" in wine.slotbench("run", "--output", "absent\\x.json", cwd=tmp_path, code=2).stderr


def test_a_double_click_and_then_ctrl_c(wine, tmp_path):
    program = tmp_path / "Größe/slotbench.exe"
    program.parent.mkdir()
    shutil.copy(wine.build / "slotbench.exe", program)
    screen = wine.run(wine.build / "tests/windows/double_click.exe", "Größe\\slotbench.exe", "gpu-vram-latency",
                      cwd=tmp_path, code=130).stdout
    assert "Größe" in screen and "interrupted" in screen
    (file,) = tmp_path.rglob("*.json")
    assert file.parents[1] == program.parent / "results"
    assert benchmark(load_result(file), "gpu-host-latency")["status"] == "measured"


def test_a_check_of_two_gpus_hears_from_its_child_process(wine):
    saved = json.loads(wine.slotbench("check", "--device", "0,0", "--json", code=5).stdout)
    direct = [each for each in saved["peers"] if each["route"] == "direct"]
    assert [(each["status"], "need CUDA" in each["reason"]) for each in direct] == [("skipped", True)] * 2
