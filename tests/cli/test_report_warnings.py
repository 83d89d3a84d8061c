"""How warnings and unreliable figures are shown, in every format."""
import csv
import io

import pytest

from comparing import document, report, words
from made_up_results import full, save_all


def warning(code, message):
    return {"code": code, "message": message}


@pytest.fixture(scope="module")
def doubted(tmp_path_factory):
    """Two slots. In the second, latency and upload-dma are unreliable, and the link counted errors."""
    low = full("low", 1)
    for entry in low["benchmarks"]:
        if entry["name"] in ("gpu-host-latency", "upload-dma"):
            entry["warnings"] = [warning("unstable", "The samples fell into two groups.")]
    low["warnings"] = [warning("no_resizable_bar", "The window is small."), warning("pcie_errors", "It counted 7.")]
    folder = tmp_path_factory.mktemp("doubted")
    save_all(folder, [full(), low])
    return folder


@pytest.mark.parametrize("form", ["html", "md", "svg", "terminal"])
def test_faults_come_first_and_each_warning_once(doubted, form):
    text = words(doubted) if form == "terminal" else report(doubted, "--format", form)
    messages = ["It counted 7.", "The samples fell into two groups.", "The window is small."]
    assert [text.count(message) for message in messages] == [1, 1, 1]
    assert sorted(messages, key=text.index) == messages and "FAULT" in text


@pytest.mark.parametrize("chart", ["slots", "gpu-host-latency", "upload-dma", "cpu-time-upload", "probes"])
def test_an_unreliable_figure_is_marked_in_its_charts(doubted, chart):
    drawn = report(doubted, "--chart", chart)
    assert "low (unreliable)" in drawn and "CPU lanes (unreliable)" not in drawn and "added by" not in drawn


def test_an_unreliable_figure_is_marked_in_tables_and_gets_no_difference(doubted):
    assert "| gpu-host-latency |  | 1220 ns |  |  | unreliable |" in report(doubted, "--format", "md")
    assert "1220 ± 2.4 ns (unreliable)" in report(doubted)
    assert "unstable" in [each["code"] for each in document(doubted)["warnings"]]


def test_an_unreliable_figure_is_marked_in_every_row_of_the_spreadsheet(doubted):
    rows = list(csv.DictReader(io.StringIO(report(doubted, "--format", "csv"))))
    for row in rows:
        is_doubted = row["slot"] == "low" and row["benchmark"] in ("gpu-host-latency", "upload-dma")
        assert row["unreliable"] == ("unstable" if is_doubted else "")
    assert any(row["unreliable"] for row in rows)


def test_a_chart_carries_every_fault_but_no_doubt_about_what_it_does_not_show(doubted):
    drawn = report(doubted, "--chart", "download-dma")
    assert "It counted 7." in drawn and "two groups" not in drawn
