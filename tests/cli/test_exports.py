"""The CSV's later columns and its kinds of row, and Prometheus's format. scripts/test-slurm also runs promtool."""
import csv
import io
import json
import re

import pytest

from harness import slotbench
from made_up_results import GEN3_X4, GEN4_X16, entry, full, minimal
from simulating import gpus_of, server, simulate


def saved(folder, *results):
    for number, result in enumerate(results):
        (folder / f"{number}.json").write_text(json.dumps({"time": f"2026-01-0{number + 1}T00:00:00Z", **result}))
    return folder


def csv_rows(folder, *arguments):
    return list(csv.DictReader(io.StringIO(slotbench("report", folder, *arguments).stdout)))


def series(text):
    """Each sample's value, by its name and labels."""
    samples = [line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#")]
    assert len(dict(samples)) == len(samples)
    return {name: float(value) for name, value in samples}


def degraded():
    result = minimal(benchmarks=[entry("upload-dma", 3.2, "GB/s")])
    result["platform"]["bios"] = "2.1"
    result["slot"].update(link={"load": GEN3_X4, "best": GEN4_X16}, pcie_errors=12)
    result["warnings"] = [{"code": code, "message": ""} for code in ("link_slow", "link_narrow", "messages_split")]
    return result


def test_a_row_tells_of_link_firmware_driver_and_warnings(tmp_path):
    (row,) = csv_rows(saved(tmp_path, degraded()), "--format", "csv")
    wanted = {"link": "Gen3 x4", "link_best": "Gen4 x16", "link_narrowest": "", "pcie_errors": "12", "bios": "2.1",
              "driver": "1.0", "api": "vulkan", "warnings": "link_narrow link_slow", "runs": "1"}
    assert {name: row[name] for name in wanted} == wanted


def test_headlines_alone(tmp_path):
    everything = csv_rows(saved(tmp_path, full()), "--format", "csv")
    headlines = csv_rows(tmp_path, "--rows", "headlines")
    assert headlines == [row for row in everything if row["kind"] == "headline"] != everything


def test_pooled_rows_average_reliable_runs_and_mark_the_others(tmp_path):
    doubted = minimal(benchmarks=[entry("gpu-host-latency", 3000, warnings=[{"code": "page_faults", "message": "",
                                                                            "severity": "unreliable"}])])
    rows = csv_rows(saved(tmp_path, minimal(650), minimal(654), doubted, minimal(1200, "chipset", 1)),
                    "--rows", "pooled")
    assert [(row["kind"], row["slot"], float(row["value"]), row["runs"], row["unreliable"]) for row in rows] == [
        ("pooled", "cpu", 652, "2", ""), ("pooled", "cpu", 3000, "1", "page_faults"),
        ("pooled", "chipset", 1200, "1", "")]


def test_a_check_exports_its_verdicts_its_errors_and_its_dead_gpu(tmp_path):
    machine = server(2, 1)
    alive, dead = gpus_of(machine)
    alive["corrected_errors"], dead["gpu"]["state"] = 7, "dead"
    simulate(tmp_path, machine, "check", "--quick", "--machine", "n1", "--output", "check.json", code=4)
    rows = csv_rows(tmp_path, "--rows", "headlines")
    assert {(row["address"], row["verdict"], row["status"], row["warnings"]) for row in rows} == {
        (alive["address"], "ok", "measured", ""), (dead["address"], "fault", "failed", "gpu_unopened")}
    found = series(slotbench("report", tmp_path, "--format", "prometheus").stdout)
    first, second = (f'machine="n1",address="{gpu["address"]}"' for gpu in (alive, dead))
    assert {name for name, value in found.items() if "verdict" in name and value == 1} == {
        'slotbench_check_verdict{machine="n1",verdict="fault"}', f'slotbench_gpu_verdict{{{first},verdict="ok"}}',
        f'slotbench_gpu_verdict{{{second},verdict="fault"}}'}
    assert found[f'slotbench_warning{{{second},code="gpu_unopened",severity="fault"}}'] == 1
    assert found[f'slotbench_pcie_errors_since_boot{{{first},kind="corrected"}}'] == 7


def test_rows_belong_to_the_csv(tmp_path):
    done = slotbench("report", saved(tmp_path, minimal()), "--rows", "pooled", "--format", "md", code=2)
    assert "--rows" in done.stderr


def test_metrics_are_in_base_units_and_unknown_is_absent(tmp_path):
    found = series(slotbench("report", saved(tmp_path, degraded(), minimal(machine="m2")),
                             "--format", "prometheus").stdout)
    first, second = (f'machine="{name}",address="0000:01:00.0"' for name in ("m1", "m2"))
    assert found[f'slotbench_bandwidth_bytes_per_second{{{first},benchmark="upload-dma"}}'] == 3.2e9
    assert found[f'slotbench_latency_seconds{{{second},benchmark="gpu-host-latency"}}'] == pytest.approx(650e-9)
    assert [found[f'slotbench_link_{part}{{{first},link="{link}"}}']
            for link in ("load", "best") for part in ("generation", "lanes")] == [3, 4, 4, 16]
    assert found[f"slotbench_pcie_errors{{{first}}}"] == 12 and f"slotbench_pcie_errors{{{second}}}" not in found
    assert found[f"slotbench_run_timestamp_seconds{{{first}}}"] == 1767225600


def test_names_stay_inside_their_labels_and_make_no_series_twice(tmp_path):
    saved(tmp_path, *(minimal(machine=f'a"}} 1{control}up{{x="\\') for control in "\n\r"))
    found = series(slotbench("report", tmp_path, "--format", "prometheus").stdout)
    assert found and all(re.fullmatch(r'slotbench_\w+\{(\w+="([^"\\]|\\["\\])*",?)+\}', name) for name in found)


def test_a_collector_that_has_the_file_open_reads_it_whole(tmp_path):
    metrics = tmp_path / "slotbench.prom"
    slotbench("report", saved(tmp_path, minimal(650)), "--output", metrics)
    before = metrics.read_text()
    with metrics.open() as being_read:
        slotbench("report", saved(tmp_path, minimal(700)), "--output", metrics)
        assert being_read.read() == before
    assert "} 6.5e-07\n" in before and "} 7e-07\n" in metrics.read_text()
