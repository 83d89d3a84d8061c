"""What `run`, `compare` and `--help` show in a window of 80 columns."""
import os
import pty
import re
import subprocess
import termios

import pytest

import harness
from comparing import PUBLISHED
from harness import NO_VULKAN, slotbench
from made_up_results import entry, fleet, full, minimal, save_all
from simulating import desktop, server, simulate
from test_slot_story import behind_two_chips

NARROW = {**NO_VULKAN, "COLUMNS": "80"}


def lines_of(text, most):
    lines = text.splitlines()
    assert len(lines) <= most, text
    assert [line for line in lines if len(line) > 80 and "/" not in line] == []  # a path is not broken
    return lines


def last_paragraph(text):
    return " ".join(text.rstrip().split("\n\n")[-1].split())


def on_terminal(*arguments, **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 60))
    variables = {key: value for key, value in harness.environment(NO_VULKAN).items()
                 if key not in ("COLUMNS", "NO_COLOR")}
    with subprocess.Popen([harness.BUILD / "slotbench", *arguments], stdout=theirs,
                          env={**variables, "TERM": "xterm", **env}):
        os.close(theirs)
        said = b""
        try:
            while more := os.read(ours, 65536):
                said += more
        except OSError:  # how Linux says that the other end has closed
            os.close(ours)
    return said.decode().replace("\r", "")


def test_a_default_run_is_one_screen_that_ends_on_the_answer(tmp_path):
    first = simulate(tmp_path, desktop(host_load_ns=650), "--quick", env={"COLUMNS": "80"}).stdout
    lines_of(first, 30)
    assert "Gen4 x16" in first and "cache hits" not in first and "move the card" in first
    assert "waits 650 ns" in last_paragraph(first) and "20 GiB in" in last_paragraph(first)
    second = simulate(tmp_path, behind_two_chips(host_load_ns=1220), "--quick", env={"COLUMNS": "80"}).stdout
    lines_of(second, 30)
    assert "costs you 570 ns" in last_paragraph(second) and "published" not in second


@pytest.mark.parametrize("by_shader, said", [(20.0, "(25 GB/s)"), (26.0, "(26 GB/s by upload-shader)")])
def test_the_answer_names_an_upload_that_beats_the_copy_engine(tmp_path, by_shader, said):
    uploads = [entry("upload-dma", 25.0, "GB/s"), entry("upload-shader", by_shader, "GB/s")]
    save_all(tmp_path, [minimal(benchmarks=uploads)])
    assert said in last_paragraph(slotbench("compare", tmp_path, env=NARROW).stdout)


def test_details_give_the_rest(tmp_path):
    text = simulate(tmp_path, desktop(), "run", "gpu-host-latency", "--sizes", "4K,8K", "--details").stdout
    assert "▁" in text or "█" in text
    assert "95 % interval" in text


def test_a_server_is_not_told_to_move_its_card(tmp_path):
    text = simulate(tmp_path, server(1), "run", "gpu-host-latency", "--quick").stdout
    assert "slotbench check" in text and "move the card" not in text


def test_a_software_device_is_announced_before_it_is_measured(tmp_path):
    said = slotbench("run", "cpu-host-latency", "--quick", "--device", "software", cwd=tmp_path).stderr
    assert said.index("software device") < said.index("[1/1]")


def test_the_published_boards_are_one_screen():
    text = slotbench("compare", PUBLISHED, env=NARROW).stdout
    lines_of(text, 40)
    assert "published" in text and "Chester Lam" in text
    assert "+338 ns" in last_paragraph(text) and "+921.3 ns" in last_paragraph(text)


def test_a_fleet_is_one_screen_too(tmp_path):
    save_all(tmp_path, fleet(40, 8))
    lines_of(slotbench("compare", tmp_path, env=NARROW).stdout, 40)


def test_a_list_that_is_cut_begins_with_the_board_that_has_a_fault(tmp_path):
    boards = [minimal(machine=f"m{number}") for number in range(13)]
    for number, board in enumerate(boards):
        board["platform"]["name"] = f"Board {number:02}"
    boards[-1]["warnings"] = [{"code": "pcie_errors", "message": "It counted 7."}]
    save_all(tmp_path, boards)
    lines = slotbench("compare", tmp_path, env=NARROW).stdout.splitlines()
    assert [line for line in lines if line.startswith("Board ")][:2] == ["Board 12", "Board 00"]


def test_a_terminal_gets_its_width_and_colour_unless_it_declines(tmp_path):
    broken = full("low", 1)
    broken["warnings"] = [{"code": "pcie_errors", "message": "It counted 7."}]
    save_all(tmp_path, [full(), broken])
    coloured, plain = on_terminal("compare", tmp_path), on_terminal("compare", tmp_path, NO_COLOR="1")
    assert "\x1b[1;31mFAULT:" in coloured and coloured.splitlines()[-1].startswith("\x1b[1m")
    assert "\x1b" not in plain and max(len(line) for line in last_lines(plain)) <= 60


def last_lines(text):
    return text.rstrip().split("\n\n")[-1].splitlines()


@pytest.mark.parametrize("command", ["", "run", "compare", "report", "label"])
def test_help_has_examples_and_fits(command):
    text = slotbench(*command.split(), "--help", env=NARROW).stdout
    assert "Examples:" in text and max(map(len, text.splitlines())) <= 80
    assert slotbench("help", *command.split(), env=NARROW).stdout == text


def test_the_man_page_has_every_exit_code():
    section = slotbench("manual", "man").stdout.split(".SH EXIT STATUS")[1].split(".SH ")[0]
    assert re.findall(r"\d+", section) == ["0", "1", "2", "3", "4", "5", "130", "143"]


def test_the_flags_of_run_are_grouped():
    text = slotbench("run", "--help", env=NARROW).stdout
    assert text.index("--quick") < text.index("Names:") < text.index("--platform") < text.index("--stride")


def test_a_link_that_is_narrow_and_slow_is_one_fault_and_leads_the_answer(tmp_path):
    text = simulate(tmp_path, desktop(link=(2.5, 1)), "run", "upload-dma", "--quick").stdout
    assert text.count("FAULT") == 1 and "Reseat" in text and "BIOS" in text
    assert last_paragraph(text).startswith("The link ran at Gen1 x1")
