import json

import pytest

from comparing import PUBLISHED, compare, document, words
from harness import ROOT, benchmark
from made_up_results import cache_curve, entry, fleet, full, minimal, net, point, save, save_all


def test_the_published_boards_give_their_authors_figures():
    text = words(PUBLISHED)
    for figure in ("+569.7 ns", "+921.3 ns", "about +550 ns", "+338 ns", "+602 ns", "651.3 ns is derived",
                   "3 to 3.5 Gbit/s", "about 5 Gbit/s", "Chester Lam"):
        assert figure in text
    assert "±" not in text and "costs you" not in text
    comparisons = document(PUBLISHED)["comparisons"]
    assert {each["other"][0].split("/")[-2]: (each["delta"], each["approximate"]) for each in comparisons
            if each["benchmark"] == "gpu-host-latency"} == {
        "b650": (569.7, False), "x670e": (921.3, False), "z890": (550, True), "z170": (338, False),
        "990x": (602, False)}
    assert all(each["delta_ci95"] is None and each["significant"] is None for each in comparisons)


def test_no_published_file_has_a_sample_or_an_interval():
    files = [json.loads(file.read_text()) for file in PUBLISHED.rglob("*.json")]
    assert len(files) == 12 and all(file["source"] == "published" and file["citation"]["author"] for file in files)
    points = [each for file in files for found in file["benchmarks"] for each in (found["headline"], *found["points"])]
    assert all(each["ci95"] is None and each["samples"] == [] for each in points)


def test_of_two_files_the_first_is_the_baseline(tmp_path):
    far, near = save_all(tmp_path, [minimal(1221, "chipset", 1), minimal(651)])
    (found,) = document(far, near)["comparisons"]
    assert (found["baseline"], found["other"], found["delta"]) == ([str(far)], [str(near)], -570)
    assert found["significant"] and found["delta_ci95"][0] < -570 < found["delta_ci95"][1] < 0


def test_a_folder_is_pooled_and_the_slot_nearest_the_cpu_is_the_baseline(tmp_path):
    files = save_all(tmp_path, [minimal(1220, "a", 1), minimal(1222, "a", 1), minimal(650, "z"), minimal(652, "z"),
                                minimal(900, "z", machine="m2")])
    (found,) = document(files[0], tmp_path)["comparisons"]
    assert (found["baseline"], found["other"]) == ([*map(str, files[2:4])], [*map(str, files[:2])])
    assert found["delta"] == 570
    assert "The slot “a” costs you 570 ns" in words(tmp_path)


def test_two_runs_of_one_slot_are_no_finding(tmp_path):
    files = save_all(tmp_path, [minimal(1248), minimal(1254)])
    assert document(*files)["comparisons"][0]["significant"] is False
    assert "within noise" in words(*files) and "costs" not in words(*files)
    assert document(tmp_path)["comparisons"] == []


def test_a_missing_interval_is_taken_from_the_samples_or_else_from_the_floor(tmp_path):
    results = [minimal(1000), minimal(1100, "chipset", 1)]
    for result in results:
        result["benchmarks"][0]["headline"]["ci95"] = None
    assert document(*save_all(tmp_path, results))["comparisons"][0]["significant"] is True
    results[1]["benchmarks"][0]["headline"]["samples"] = [700, 1500, 900, 1300]
    assert document(*save_all(tmp_path, results))["comparisons"][0]["significant"] is False


@pytest.mark.parametrize("section, key, value, warning", [
    ("device", "driver", "2.0", "The driver differs: 1.0 against 2.0"),
    ("platform", "bios", "F2", "The BIOS differs"),
    ("device", "drives_display", True, "The display use differs"),
    ("device", "bar_bytes", 256 << 20, "The BAR size differs"),
    ("options", "stride_bytes", 64, "The options differ"),
])
def test_other_changes_are_warned_of(tmp_path, section, key, value, warning):
    other = minimal(1221, "chipset", 1)
    other.setdefault(section, {})[key] = value
    assert warning in words(*save_all(tmp_path, [minimal(), other]))


@pytest.mark.parametrize("change, warning", [
    ({"crosses_pcie": False}, "crossed no PCIe link"),
    ({"gpu": "Another GPU"}, "Swap the cards"),
    ({"machine": "m2"}, "The machines differ"),
])
def test_a_difference_with_another_cause_is_no_slots_cost(tmp_path, change, warning):
    text = words(*save_all(tmp_path, [minimal(), minimal(1221, "chipset", 1, **change)]))
    assert "+571" in text and warning in text and "costs" not in text


def test_two_models_in_one_machine_are_not_compared(tmp_path):
    save_all(tmp_path, [minimal(), minimal(1221, "chipset", 1, gpu="Another GPU")])
    assert document(tmp_path)["comparisons"] == []
    assert "Swap the cards" in words(tmp_path)


def test_simulated_results_and_cache_hits_are_labelled(tmp_path):
    text = words(*save_all(tmp_path, [{**result, "source": "simulated"} for result in (full("a"), full("b", 1))]))
    assert "Test GPU (simulated)" in text and "“b” (simulated) costs" in text
    assert "gpu-host-bandwidth (cache hits)" in text and "not link speed" in text


def test_what_gave_no_value_is_named_and_never_taken_for_zero(tmp_path):
    names = ("a", "b", "c", "d")
    other = [{"name": "a", "status": "failed", "reason": "device lost"}, entry("b", 0), entry("c", 1, "us"),
             entry("d", 5)]
    files = save_all(tmp_path, [minimal(benchmarks=[entry(name, 5) for name in names]), minimal(benchmarks=other)])
    assert [each["benchmark"] for each in document(*files)["comparisons"]] == ["d"]
    text = words(*files)
    assert "not compared: a, b" in text and "device lost" in text and "c is in ns against us" in text


def test_a_warning_that_many_benchmarks_share_is_told_once(tmp_path):
    busy = [{"code": "busy", "message": "Other work ran."}]
    text = words(save(tmp_path / "one.json", minimal(benchmarks=[entry(name, 5, warnings=busy) for name in "abc"])))
    assert text.count("Warning") == 1 and "Warning: a, b, c: Other work ran." in text


def test_an_upload_above_the_estimate_is_not_given_as_over_100_percent(tmp_path):
    result = json.loads((ROOT / "results/h100-in-a-virtual-machine/vulkan.json").read_text(encoding="utf-8"))
    benchmark(result, "upload-dma")["headline"] = point(55.32)
    said = words(save(tmp_path / "fast.json", result))
    assert "55.32 GB/s, which is about all that such a link carries" in said


def test_memory_that_bypasses_l2_is_not_said_to_be_held_down_there(tmp_path):
    """As through CUDA on an H100."""
    hits = [entry(f"gpu-{memory}-bandwidth", 32000, "GB/s", l2_plateau_gb_per_s=l2)
            for memory, l2 in (("host", 73), ("vram", 8227))]
    curves = [entry("gpu-host-latency", 1231, points=cache_curve(20, 1233, 1240)),
              entry("gpu-vram-latency", 350, points=cache_curve(20, 145, 347))]
    said = words(save(tmp_path / "one.json", minimal(benchmarks=hits + curves)))
    assert "far less of it than of VRAM" in said and "held down" not in said


def test_slow_hits_in_l2_are_found_behind_a_fast_headline(tmp_path):
    hits = [entry(f"gpu-{memory}-bandwidth", 32000, "GB/s", l2_plateau_gb_per_s=l2)
            for memory, l2 in (("host", 3500), ("vram", 8500))]
    assert "held down in L2" in words(save(tmp_path / "one.json", minimal(benchmarks=hits)))


def test_a_single_result_gets_its_findings_and_the_next_step(tmp_path):
    text = words(save(tmp_path / "one.json", full("low", 1)))
    assert "ms per GiB" in text and "caches host memory" in text and "move the card" in text


@pytest.mark.parametrize("latency, rate, limit, code", [
    (1060, 20, "5", 4), (1050, 20, "5", 0), (1000, 18, "5%", 4), (1000, 18, "10.5", 0), (500, 40, "0", 0),
])
def test_fail_above_knows_which_way_is_worse(tmp_path, latency, rate, limit, code):
    files = save_all(tmp_path, [minimal(benchmarks=[entry("gpu-host-latency", ns), entry("upload-dma", gb, "GB/s")])
                                for ns, gb in ((1000, 20), (latency, rate))])
    done = compare(*files, "--fail-above", limit, "--json", code=code)
    assert len(json.loads(done.stdout)["comparisons"]) == 2
    assert ("above the limit" in done.stderr) == (code == 4)


@pytest.mark.parametrize("limit", ["-1", "nan", "five", "2,5", ""])
def test_a_bad_limit_is_refused(limit):
    assert "--fail-above" in compare(PUBLISHED, "--fail-above", limit, code=2).stderr


@pytest.mark.parametrize("check", [("--fail-above", "5"), ("--outliers",)])
def test_a_check_with_nothing_to_check_does_not_pass(tmp_path, check):
    assert check[0] in compare(save(tmp_path / "one.json", minimal()), *check, code=2).stderr


def test_among_1600_gpus_only_the_one_at_half_bandwidth_is_an_outlier(tmp_path):
    results = fleet(200, 8)
    # Half its own position's rate, which is the usual rate in another position.
    results[777]["benchmarks"][1]["headline"] = point(25)
    save_all(tmp_path, results)
    found = document(tmp_path, "--outliers", code=4)
    assert found["judged_gpus"] == 1600
    assert [(each["machine"], each["address"], each["benchmark"]) for each in found["outliers"]] == [
        ("node-097", "0000:11:00.0", "upload-dma")]


def test_outliers_come_worst_first_and_need_a_least_effect(tmp_path):
    save_all(tmp_path, [minimal(latency, machine=f"node-{index}")
                        for index, latency in enumerate([1000] * 6 + [1050, 1300, 2000, 500])]
             + [minimal(5000, machine="unlike", gpu="Another GPU")])
    text = " ".join(compare(tmp_path, "--outliers", code=4).stdout.split())
    assert text.count("node-") == 2 and text.index("node-8 0000:01:00.0") < text.index("node-7")
    assert "1 more GPU could not be judged" in text


def test_a_gpu_is_judged_by_its_newest_run(tmp_path):
    runs = [("a", 1000, 1), ("b", 1000, 1), ("c", 1000, 2), ("c", 2000, 1)]
    save_all(tmp_path, [{**minimal(ns, machine=name), "time": f"2026-01-0{day}T00:00:00Z"} for name, ns, day in runs])
    assert "none of 3 GPUs" in words(tmp_path, "--outliers")


def test_the_paths_of_one_file_are_set_against_loopback_and_each_other(tmp_path):
    file = save(tmp_path / "net.json", net())
    streams = [each for each in document(file)["comparisons"] if each["benchmark"] == "net-stream"]
    assert [(each["baseline_path"], each["path"]) for each in streams] == [
        ("loopback", "peer-1"), ("loopback", "peer-2"), ("peer-1", "peer-2")]
    text = words(file)
    assert "33.6 % of loopback's rate" in text and "sender's CPU" in text and "3 to 3.5 Gbit/s" in text


def test_two_net_files_are_matched_by_path_and_direction(tmp_path):
    before, after, reverse = save_all(tmp_path, [net(9), net(3), net(3, "server-to-client")])
    comparisons = document(before, after, "--fail-above", 20, code=4)["comparisons"]
    assert len(comparisons) == 9 and all(each["path"] == each["baseline_path"] for each in comparisons)
    assert {each["path"] for each in comparisons if each["significant"]} == {"peer-1"}
    assert document(before, reverse)["comparisons"] == []


@pytest.mark.parametrize("published_first", [True, False])
def test_a_published_interconnect_is_set_against_each_peer(tmp_path, published_first):
    files = [PUBLISHED / "idt/bensley.json", save(tmp_path / "net.json", net())][::1 if published_first else -1]
    found = document(*files)["comparisons"]
    assert [each["path" if published_first else "baseline_path"] for each in found] == ["peer-1", "peer-2"]
    assert all(each["significant"] is None for each in found) and "net-stream peer-2" in words(*files)


@pytest.mark.parametrize("broken, reason", [
    ({"name": "upload-dma", "status": "failed", "reason": "the device was lost"}, "the device was lost"),
    (entry("upload-dma", 25, "GB/s", data_errors=77), "data came back changed"),
])
def test_neither_check_passes_a_benchmark_that_has_stopped_working(tmp_path, broken, reason):
    good = [{**each, "time": "2026-01-02T00:00:00Z"} for each in fleet(5, 1)]
    files = save_all(tmp_path, [*good, {**good[0], "time": "2026-01-03T00:00:00Z", "benchmarks": [broken]}])
    (failure,) = document(tmp_path, "--outliers", code=4)["failures"]
    assert (failure["machine"], failure["benchmark"], failure["reason"]) == ("node-000", "upload-dma", reason)
    assert f"node-000 0000:01:00.0: upload-dma failed: {reason}" in words(tmp_path, "--outliers", code=4)
    assert reason in compare(files[0], files[-1], "--fail-above", 50, code=4).stderr
    assert reason in compare(tmp_path, "--fail-above", 50, code=4).stderr
    assert reason in words(files[0], files[-1], "--outliers", code=4)
    save(tmp_path / "mended.json", {**good[0], "time": "2026-01-04T00:00:00Z"})
    assert document(tmp_path, "--outliers")["failures"] == []
