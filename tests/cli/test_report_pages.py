"""The pages of one machine's check, and of a fleet."""
import json
import re

import pytest

from comparing import report
from made_up_results import entry, fleet, full, save, save_all
from simulating import gpus_of, server, simulate
from test_report import HOSTILE, Page


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """Four GPUs behind two switches, of which the last is dead."""
    folder, machine = tmp_path_factory.mktemp("check"), server(2)
    gpus_of(machine)[-1]["gpu"]["state"] = "dead"
    simulate(folder, machine, "check", "--output", "check.json", code=4)
    return folder / "check.json"


def test_a_check_leads_with_its_verdict_and_shows_every_gpu_and_pair(checked):
    text = Page(report(checked)).text
    parts = ("Machine check", "FAULT: ", "Copies to each GPU", "not measured", "Contents", "Each GPU alone",
             "Alone and together", "Machine facts\nMachine facts")
    places = [text.index(part) for part in parts]
    assert places == sorted(places) and "0000:08:00.0" in text and "GPU to GPU" in text


def test_a_long_name_is_cut_visibly_and_keeps_its_end_in_a_chart(tmp_path):
    machine = server(1, name="NVIDIA RTX PRO 6000 Blackwell Workstation Edition")
    screen = simulate(tmp_path, machine, "check", "--quick", "--output", "check.json").stdout
    assert "RTX PRO 6000…" in screen
    for label in ("ü" * 200 + " top", "板" * 200 + " top"):
        drawn = report(save(tmp_path / "run.json", full(label)), "--format", "svg", "--chart", "tail-latency")
        assert re.search(r"…[^<]* top: median 650, p99 \d+", drawn)


def test_a_check_is_a_forum_post_whose_names_stay_text(checked):
    text = report(checked, "--format", "md", f"--title={HOSTILE}")
    assert "**FAULT: " in text and "### Each GPU alone" in text and "alert(1)" in text and "<" not in text


@pytest.mark.parametrize("form", ["html", "md", "prometheus"])
def test_a_new_name_reaches_all_of_a_check(checked, form):
    platform = json.loads(checked.read_text())["platform"]
    text = report(checked, "--format", form, "--rename", "Simulated card=Card A", "--rename",
                  f"{platform['name']}=Rig", "--rename", f"{platform['machine']}=Rig")
    assert "Rig" in text and not any(old in text for old in ("Simulated card", platform["name"], platform["machine"]))


def test_a_check_without_a_gpu_is_not_taken_for_published_figures(checked, tmp_path):
    empty = {**json.loads(checked.read_text()), "gpus": [], "shared_links": [], "peers": []}
    empty.pop("all_at_once", None)
    assert "**FAULT: " in report(save(tmp_path / "empty.json", empty), "--format", "md", "--no-published")


def test_a_fleet_leads_with_its_grid_and_the_list_to_drain(tmp_path):
    runs = [{**run, "time": f"2026-03-{day:02}T10:00:00Z"} for day in (1, 8) for run in fleet(12, 4, day)]
    runs[-3]["benchmarks"][1] = entry("upload-dma", 10, "GB/s")
    save_all(tmp_path, runs)
    markup = report(tmp_path)
    squares = re.findall(r'class="gpu tip (\w+)" data-tip="(\S+ \S+):', markup)
    assert len(squares) == 48 and [name for health, name in squares if health == "fault"] == ["node-011 0000:11:00.0"]
    text = Page(markup).text
    assert text.index("Machines by GPUs") < text.index("To drain") < text.index("Contents") < text.index("median of 48")
    assert "node-011" in text[text.index("To drain"):text.index("Contents")]
