"""Before and after, and a fleet's health: nothing that got worse may pass."""
import json

import pytest

from comparing import compare, document, report, words
from harness import ROOT
from made_up_results import GEN4_X4, GEN4_X16, entry, fleet, minimal, net, point, save, save_all

CASES = ROOT.parent / "shared/cases"
UNSTABLE = [{"code": "unstable", "message": "Two clusters."}]


def gpu(machine="n1", index=0, day=1, latency=1000, upload=50, link=GEN4_X16, bios="F1", **more):
    benchmarks = [entry("gpu-host-latency", latency)]
    benchmarks += [entry("upload-dma", upload, "GB/s", **more)] if upload else []
    result = minimal(machine=machine, address=f"0000:{index}1:00.0", benchmarks=benchmarks)
    result["slot"]["link"] = {"load": link, "best": GEN4_X16}
    result["platform"]["bios"] = bios
    return {**result, "time": f"2026-06-{day:02}T00:00:00Z"}


def nodes(count, gpus=1):
    return [gpu(f"n{node}", index, upload=50 + node / 10) for node in range(count) for index in range(gpus)]


def checked(*results, dead=(), warnings=(), day=1):
    """The file that `check` saves."""
    fault = {"code": "gpu_unseen", "severity": "fault", "message": "It cannot be opened."}
    gpus = [{"address": each["device"]["address"], "verdict": "ok", "result": each} for each in results]
    gpus += [{"address": address, "verdict": "fault", "warnings": [fault], "result": None} for address in dead]
    return {"schema_version": 2, "kind": "machine", "platform": results[0]["platform"], "gpus": gpus,
            "time": f"2026-06-{day:02}T00:00:00Z", "warnings": list(warnings)}


def folders(tmp_path, before, after):
    save_all(tmp_path / "before", before)
    save_all(tmp_path / "after", after)
    return tmp_path / "before", tmp_path / "after"


def health(folder, *flags, code=0):
    rows = document(folder, "--outliers", *flags, code=code)["gpus"]
    return {(row["machine"], row["health"]): row for row in rows if row["health"] != "ok"}


def test_two_folders_under_a_limit_hold_each_gpu_to_itself(tmp_path):
    before, after = folders(tmp_path, [gpu(index=each) for each in (0, 1)],
                            [gpu(index=each, day=2, upload=25) for each in (0, 1)])
    done = compare(before, after, "--fail-above", 5, code=4)
    assert "n1 0000:01:00.0, n1 0000:11:00.0" in done.stderr
    assert done.stdout == compare(after, "--baseline", before, "--fail-above", 5, code=4).stdout
    assert "upload-dma is 50 % worse" in words(after, "--baseline", before)
    assert len(document(before, after, "--fail-above", 60)["comparisons"]) == 4
    assert "newest run" in compare(tmp_path, "--fail-above", 5, code=4).stderr


def test_a_repair_passes_and_names_the_link(tmp_path):
    before, after = folders(tmp_path, [gpu(upload=6, link=GEN4_X4)], [gpu(day=2)])
    assert "link from Gen4 x4 to Gen4 x16" in words(before, after, "--fail-above", 5)
    compare(tmp_path, "--fail-above", 5)


def test_512_gpus_that_lost_8_percent_fit_one_screen_with_the_bios(tmp_path):
    before, after = fleet(64, 8, seed=1), fleet(64, 8, seed=2)
    for result in after:
        result["platform"]["bios"] = "2.4"
        result["benchmarks"][1]["headline"] = point(result["benchmarks"][1]["headline"]["value"] * 0.92)
    done = compare(*folders(tmp_path, before, after), "--fail-above", 5, code=4)
    assert len((done.stdout + done.stderr).splitlines()) <= 40
    assert "BIOS from unknown to 2.4 (all GPUs)" in done.stdout and "upload-dma is" in done.stdout.split("\n\n")[-1]


def test_one_gpu_that_collapsed_hides_no_machine_that_lost_as_a_whole(tmp_path):
    def upload(node, index):
        return 44.65 if node == 2 else 6.25 if (node, index) == (3, 0) else 50

    places = [(node, index) for node in range(5) for index in range(4)]
    before, after = folders(tmp_path, [gpu(f"n{node}", index) for node, index in places],
                            [gpu(f"n{node}", index, 2, upload=upload(node, index)) for node, index in places])
    change = document(after, "--baseline", before)["change"]
    assert [each["verdict"] for each in change["benchmarks"]] == ["within_noise", "inconclusive"]
    assert change["machines_worse"] == [{"machine": "n2", "benchmark": "upload-dma", "gpus": 4, "worse_percent": 10.7}]
    assert words(after, "--baseline", before).endswith("1 of 20 GPUs got worse; every GPU of n2 may have got worse.")
    assert words(before, after, "--fail-above", 5, code=4).endswith(
        " 5 of 20 GPUs lost more than the limit of 5 %, though for 4 that may be noise.")


def test_gpus_that_came_or_went_are_named_and_only_a_lost_one_fails(tmp_path):
    before, after = folders(tmp_path, nodes(2, 2), [gpu("n0"), gpu("n7")])
    change = document(before, after, "--fail-above", 5, code=4)["change"]
    assert [[(each["machine"], each["address"][5]) for each in change[key]]
            for key in ("went", "came", "not_measured_again")] == [
        [("n0", "1")], [("n7", "0")], [("n1", "0"), ("n1", "1")]]
    save(after / "back.json", gpu("n0", 1))
    assert "Not measured again: n1" in words(before, after, "--fail-above", 5)


@pytest.mark.parametrize("newest, code, said", [
    (gpu(day=3, upload=20), 4, "60 % worse"),
    (gpu(day=3, upload=20, warnings=UNSTABLE), 0, "Not compared on upload-dma"),
    (gpu(day=3, data_errors=3), 4, "data came back changed"),
])
def test_an_earlier_good_run_does_not_stand_in_for_the_newest(tmp_path, newest, code, said):
    assert said in words(*folders(tmp_path, [gpu()], [gpu(day=2), newest]), "--fail-above", 40, code=code)


def test_a_large_gain_is_told_as_a_factor(tmp_path):
    before, after = folders(tmp_path, [gpu(upload=2)], [gpu(day=2)])
    assert "upload-dma is 25 times better" in words(after, "--baseline", before)


def test_a_baseline_may_hold_the_later_file(tmp_path):
    _, later = save_all(tmp_path, [gpu(), gpu(day=2, latency=1500)])
    assert document(later, "--baseline", tmp_path)["change"]["benchmarks"][0]["change_percent"] == 50
    assert "apart from" in compare(tmp_path, "--baseline", tmp_path, code=2).stderr


def test_a_baseline_of_other_machines_is_refused(tmp_path):
    before, after = folders(tmp_path, [gpu("a")], [gpu("b")])
    assert "--machine" in compare(after, "--baseline", before, code=2).stderr


def test_a_limit_on_two_paths_never_passes_without_setting_one_against_the_other(tmp_path):
    def node(name, day=1, upload=50):
        return checked(*(gpu(name, index, day, upload=upload) for index in (0, 1)), day=day)

    before, after = folders(tmp_path, [node("a")], [node("a", 2, 47)])
    (tmp_path / "empty").mkdir()
    renamed = save(tmp_path / "renamed/node.json", node("b"))
    assert "no result" in compare(tmp_path / "empty", after, "--fail-above", 5, code=2).stderr
    assert "no result" in compare(before, tmp_path / "empty", "--fail-above", 5, code=2).stderr
    for later in (after, after / "0000.json"):
        for flags in ((), ("--outliers",)):
            assert "--machine" in compare(renamed, later, "--fail-above", 5, *flags, code=2).stderr
            assert "6 % worse" in words(before / "0000.json", later, "--fail-above", 5, *flags, code=4)
    assert "--machine" in compare(renamed.parent, after, "--fail-above", 5, code=2).stderr
    assert "6 % worse" in words(before, after / "0000.json", "--fail-above", 5, code=4)


def test_a_limit_on_one_run_and_a_folder_of_slots_asks_which_is_meant(tmp_path):
    save_all(tmp_path / "slots", [minimal(), minimal(1200, "far", 1)])
    paths = save(tmp_path / "near.json", minimal(651)), tmp_path / "slots"
    for order in (paths, paths[::-1]):
        assert "--baseline" in compare(*order, "--fail-above", 5, code=2).stderr
    (tmp_path / "slots/0000.json").unlink()
    assert "far against cpu" in compare(*paths, "--fail-above", 5, code=4).stderr


def test_two_folders_of_two_slots_or_of_hosts_are_still_checked(tmp_path):
    compare(*folders(tmp_path / "slots", [minimal()], [minimal(1200, "far", 1)]), "--fail-above", 5, code=4)
    assert "net-stream peer-1" in words(*folders(tmp_path / "net", [net(9)], [net(3)]), "--fail-above", 5, code=4)


def test_another_api_is_named_and_its_own_baseline_is_preferred(tmp_path):
    by_cuda = [gpu(day=day, latency=1300) for day in (1, 3)]
    for result in by_cuda:
        result["device"]["api"] = "cuda"
    before, after = folders(tmp_path, [gpu(day=2)], by_cuda[1:])
    assert "API from vulkan to cuda" in words(after, "--baseline", before)
    save(before / "cuda.json", by_cuda[0])
    assert "No change" in words(after, "--baseline", before)


@pytest.mark.parametrize("old, new, code", [(1000, 3000, 4), (3000, 1000, 0)])
def test_a_rerun_with_other_sizes_is_the_one_that_counts(tmp_path, old, new, code):
    rerun = {**gpu("n9", day=2, latency=new), "options": {"sizes_bytes": [4096], "quick": True}}
    save_all(tmp_path, [*nodes(3), gpu("n9", latency=old), rerun])
    compare(tmp_path, "--outliers", code=code)


def test_each_troubled_gpu_has_its_cause(tmp_path):
    errors = {**gpu("errors"), "warnings": [{"code": "pcie_errors", "message": "It counted 48 errors."}]}
    save_all(tmp_path, [*nodes(8), gpu("narrow", upload=6, link=GEN4_X4), gpu("stray", bios="F0"), errors,
                        gpu("partial", upload=None), gpu("busy", upload=5, warnings=UNSTABLE),
                        {**gpu("old"), "time": "2026-01-01T00:00:00Z"}])
    (tmp_path / "cut.json").write_text(json.dumps(gpu())[:99])
    causes = {("narrow", "fault"): "link is Gen4 x4, where like machines have Gen4 x16", ("errors", "fault"): "48",
              ("stray", "warning"): "BIOS is F0", ("partial", "unjudged"): "upload-dma (not measured)",
              ("busy", "unjudged"): "unstable", ("old", "stale"): "151 days"}
    rows, text = health(tmp_path, code=4), words(tmp_path, "--outliers", code=4)
    assert rows.keys() == causes.keys()
    assert all(cause in rows[key]["cause"] and cause in text for key, cause in causes.items()) and "cut.json" in text
    found = document(tmp_path, "--outliers", code=4)
    assert found["drain"] == ["errors", "narrow"] and len(found["unjudged"]) == 2 and len(found["unreadable"]) == 1
    assert ("old", "stale") not in health(tmp_path, "--stale-after", 200, code=4)


def test_a_machine_with_fewer_gpus_than_its_like_is_named(tmp_path):
    save_all(tmp_path, nodes(4, 2)[:-1])
    assert health(tmp_path, code=4)["n3", "missing"]["address"] == "0000:11:00.0"
    assert "1 GPU, and like machines have 2" in words(tmp_path, "--outliers", code=4)


def confined(name, checked_gpus, on_machine, day=1):
    return {**checked(*(gpu(name, index, day) for index in range(checked_gpus)), day=day),
            "gpus_on_machine": on_machine}


def test_gpus_that_a_check_was_kept_from_are_not_missing(tmp_path):
    save_all(tmp_path, [*(confined(name, 3, 3) for name in "abc"), confined("job", 1, 3)])
    found = document(tmp_path, "--outliers")
    assert [(row["machine"], row["address"], row["health"], row["file"]) for row in found["gpus"]
            if row["health"] != "ok"] == [("job", f"0000:{index}1:00.0", "unjudged", None) for index in (1, 2)]
    assert words(tmp_path, "--outliers").endswith("No fault was found in 4 machines. 2 more GPUs could not be judged.")
    save(tmp_path / "short.json", confined("short", 1, 2))
    assert health(tmp_path, code=4).keys() == {("job", "unjudged"), ("short", "unjudged"), ("short", "missing")}


@pytest.mark.parametrize("on_machine, fewer", [(3, []), (2, [{"machine": "a", "before": 3, "after": 2}])])
def test_gpus_that_a_check_was_kept_from_are_not_gone(tmp_path, on_machine, fewer):
    paths = folders(tmp_path, [confined("a", 3, 3)], [confined("a", 1, on_machine, day=2)])
    change = document(*paths, "--fail-above", 5, code=4 if fewer else 0)["change"]
    assert (change["went"], len(change["not_measured_again"]), change["fewer_gpus"]) == ([], 2, fewer)


def test_the_answer_lists_the_machines_to_drain(tmp_path):
    save_all(tmp_path, [*nodes(8), *(gpu(name, upload=rate) for name, rate in (("a", 20), ("b", 10), ("c", 30)))])
    assert words(tmp_path, "--outliers", code=4).endswith("Drain 3 of 11 machines: b, a, c.")


def test_the_outlier_limit_has_a_flag(tmp_path):
    save_all(tmp_path, [*nodes(4), gpu("slow", upload=46)])
    assert not health(tmp_path)
    assert list(health(tmp_path, "--outlier-limit", "5%", code=4)) == [("slow", "fault")]


def test_a_machines_file_is_read_as_the_results_inside_it(tmp_path):
    short = {"code": "expectation_missed", "severity": "fault", "message": "Too few GPUs."}
    before, after = save_all(tmp_path / "one", [checked(gpu(), gpu(index=1)),
                                                checked(gpu(day=2), dead=["0000:11:00.0"], day=2)])
    assert "n1 0000:11:00.0: It cannot be opened" in words(before, after, "--fail-above", 5, code=4)
    assert "No fault" in words(before, "--outliers") and "1000" in report(before, "--format", "md")
    save(tmp_path / "other.json", checked(gpu("n2"), gpu("n2", 1), warnings=[short]))
    rows = health(tmp_path, code=4)
    assert (rows["n1", "fault"]["address"], rows["n2", "fault"]["cause"]) == ("0000:11:00.0", "Too few GPUs.")


def test_runs_that_disagree_are_named_and_not_averaged(tmp_path):
    save_all(tmp_path, [minimal(650), minimal(1221, "far", 1), minimal(1330, "far", 1)])
    (found,) = document(tmp_path)["comparisons"]
    assert (found["verdict"], found["runs_disagree"], found["other_value"]) == ("real", True, 1221)
    assert "disagree" in words(tmp_path) and "1221 to 1330 ns" in words(tmp_path)
    (tmp_path / "0000.json").unlink()
    assert document(tmp_path)["findings"] == [] and "1276" not in words(tmp_path)


def test_the_release_the_system_and_vram_in_other_hands_are_listed(tmp_path):
    results = [minimal(vram_held_by_others_bytes=1 << 29), minimal(700, "far", 1, vram_held_by_others_bytes=70 << 30)]
    for result, name in zip(results, "ab"):
        result["tool"]["version"] = f"version-{name}"
        result["platform"].update(os=f"system-{name}", kernel=f"kernel-{name}")
    text = words(*save_all(tmp_path, results))
    assert all(each in text for each in ("version-b", "system-b", "kernel-b", "70 GiB"))


@pytest.mark.parametrize("values, named", [([0], "0 GB/s"), ([-3], "-3 GB/s"), ([25, 75], "25 and as 75")])
def test_an_edited_headline_passes_no_limit(tmp_path, values, named):
    edited = {**gpu(), "benchmarks": [entry("upload-dma", value, "GB/s") for value in values]}
    assert named in compare(*save_all(tmp_path, [gpu(), edited]), "--fail-above", 5, code=2).stderr


@pytest.mark.parametrize("text, limit", [
    (json.dumps({**gpu(), "benchmarks": [entry(f"b{each}", 1) for each in range(1001)]}), "1,000 benchmarks"),
    ("[" + "1," * 100_000 + "1]", "100,000 entries"),
], ids=["benchmarks", "list"])
def test_a_file_past_a_limit_is_refused_with_that_limit(tmp_path, text, limit):
    (tmp_path / "large.json").write_text(text)
    assert limit in compare(tmp_path / "large.json", code=2).stderr


@pytest.mark.skipif(not CASES.is_dir(), reason="the shared cases are absent")
@pytest.mark.parametrize("arguments, code, said", [
    ("all-gpus-worse/before all-gpus-worse/after --fail-above 5", 4, "m1 0000:00:06.0, m1 0000:00:07.0"),
    ("link-mended/before link-mended/after --fail-above 5", 0, "better"),
    ("rerun-with-sizes --outliers", 4, "1950"), ("mended-and-rerun --outliers", 0, "none of 5"),
    ("benchmark-missing --outliers", 0, "node5"), ("gpu-missing --outliers", 4, "node4"),
    ("two-runs", 0, "disagree"), ("conditions", 0, "70 GiB"), ("busy-h200", 0, "disagree"),
    ("edited/before.json edited/zero.json --fail-above 5", 2, "0 GB/s"),
    ("edited/before.json edited/dup.json --fail-above 5", 2, "twice"),
])
def test_the_shared_cases(arguments, code, said):
    done = compare(*(CASES / each if (CASES / each).exists() else each for each in arguments.split()), code=code)
    assert said in " ".join((done.stdout + done.stderr).split())
