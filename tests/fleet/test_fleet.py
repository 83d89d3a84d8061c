"""scripts/fleet, end to end. scripts/test-fleet runs these."""
import base64
import io
import json
import os
import signal
import subprocess
import sys
import tarfile

import pytest

from conftest import fleet_environment, run_fleet
from harness import BINARY, BUILD, ROOT, load_result
from made_up_results import minimal
from net_harness import wait_until
from outcomes import folder_name, unpack
from simulating import desktop

BRIEF_RUN = ("cpu-host-latency", "--quick", "--precision", "20")
AWKWARD = """it's "{{ 6 * 7 }}" {% x %} $HOME ~ `id` a/b\\ ü"""


def statuses(folder):
    return {host: each["status"] for host, each in json.loads((folder / "fleet.state").read_text())["hosts"].items()}


def test_three_hosts_report_while_one_is_down_and_a_retry_runs_only_that(lab):
    folders = {"node1": "node1", "-rack 2/it's \"$HOME\"": "-rack 2%2Fit's \"$HOME\"",
               "../{{ undefined }} {% if": "%2E.%2F{{ undefined }} {%25 if"}
    for name in folders:
        lab.add(name)
        lab.boot(name)
    lab.add("node4")
    out = lab.folder / "out {{ put }}"

    done = lab.fleet("-o", out, "-j", 4, "--", *BRIEF_RUN, "--slot", AWKWARD, code=1)
    assert statuses(out) == {**dict.fromkeys(folders, "software"), "node4": "unreachable"}
    assert any(line.split()[:2] == ["node4", "unreachable"] for line in done.stdout.splitlines())
    assert "3 of 4 hosts succeeded" in done.stdout and "a software device" in done.stdout
    for name, folder in folders.items():
        (file,) = (out / folder).iterdir()
        result = load_result(file)
        assert (result["platform"]["machine"], result["slot"]["label"]) == (name, AWKWARD)
        assert result["benchmarks"][0]["status"] == "measured"
    assert "node1" in (out / "report.html").read_text()
    assert not list(lab.scratch.iterdir())

    before = set(out.glob("*/*.json"))
    lab.boot("node4")
    lab.fleet("-o", out, "--retry", code=0)
    (new,) = set(out.glob("*/*.json")) - before
    assert new.parent.name == "node4" and load_result(new)["slot"]["label"] == AWKWARD
    assert all(name in (out / "report.html").read_text() for name in ("node1", "node4"))


def stand_in(folder, script, command="run"):
    """A program whose command is this script, and which is slotbench for other commands and the trial of arguments."""
    program = folder / "stand-in"
    program.write_text(f'#!/bin/sh\n[ "$1" = {command} ] && [ "${{3#/dev/null/}}" = "$3" ] || exec "{BINARY}" "$@"\n'
                       f'{script}\n')
    program.chmod(0o755)
    return program


def test_hosts_that_fail_or_hang_are_listed_and_cleaned_up_and_jobs_limits_them(lab):
    program = stand_in(lab.folder, f"""
        mkdir {lab.folder}/busy || exit 9
        sleep 1; rmdir {lab.folder}/busy
        [ "$FATE" = hang ] && exec sleep 600
        echo 'slotbench: the card fell out' >&2; exit 3""")
    for name in ("hang", "fail"):
        lab.add(name, slotbench_environment={"FATE": name})
        lab.boot(name)
    done = lab.fleet("-o", "out", "--binary", program, "--timeout", 4, "-j", 1, code=1)
    assert statuses(lab.folder / "out") == {"hang": "timed out", "fail": "failed"}
    assert "exit 3: the card fell out" in done.stdout and "0 of 2" in done.stdout
    assert not list(lab.scratch.iterdir()) and not (lab.folder / "out/report.html").exists()


def local_hosts(folder, **variables):
    """An inventory of hosts that are all this machine."""
    hosts = {name: {"ansible_connection": "local", "ansible_python_interpreter": sys.executable, **each}
             for name, each in variables.items()}
    (folder / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts}}))
    return "-i", folder / "hosts.json"


def test_verdicts_are_collected_and_a_retry_cannot_clear_a_fault(tmp_path):
    states = {"good": "ok", "bad": "corrupts", "busy": "busy"}
    for name, state in states.items():
        (tmp_path / name).write_text(json.dumps(desktop(state=state)))
    hosts = local_hosts(tmp_path, **{name: {"slotbench_environment": {"MACHINE": str(tmp_path / name)}}
                                     for name in states})
    program = stand_in(tmp_path, f'exec "{BUILD}/simulated_slotbench" "$MACHINE" "$@"', command="check")
    options, out = (*hosts, "--binary", program), tmp_path / "results/fleet"

    done = run_fleet(tmp_path, *options, "--", "check", "--quick", code=4)
    assert statuses(out) == {"good": "ok", "bad": "fault", "busy": "inconclusive"}
    saved = {file.parent.name: json.loads(file.read_text()) for file in out.glob("*/*.json")}
    assert {name: check["platform"]["machine"] for name, check in saved.items()} == {name: name for name in states}
    assert done.stdout.splitlines()[-2].split(None, 2) == ["bad", "fault", saved["bad"]["summary"]]
    assert "1 of 3 hosts succeeded, and 1 has a fault" in done.stdout and (out / "report.html").exists()

    run_fleet(tmp_path, *options, "-o", "alone", "-l", "busy", "--", "check", "--quick", code=5)
    for name in states:
        (tmp_path / name).write_text(json.dumps(desktop()))
    run_fleet(tmp_path, *options, "--retry", code=4)
    assert statuses(out) == {"good": "ok", "bad": "fault", "busy": "ok"}


def test_a_host_whose_python_cannot_run_ansible_is_quoted(tmp_path):
    python = tmp_path / "python3.6"
    python.write_text("#!/bin/sh\ncat >/dev/null\necho '  File \"basic.py\", line 5\n"
                      "SyntaxError: future feature annotations is not defined' >&2\nexit 1\n")
    python.chmod(0o755)
    done = run_fleet(tmp_path, *local_hosts(tmp_path, old={"ansible_python_interpreter": str(python)}), code=1)
    assert "annotations is not defined. Its Python may be too old" in done.stdout
    assert 'File "basic.py", line 5' in (tmp_path / "results/fleet/ansible.log").read_text()


def test_with_no_inventory_it_measures_this_machine(tmp_path):
    done = run_fleet(tmp_path, "--require-gpu", "--", *BRIEF_RUN, code=1)
    (file,) = tmp_path.glob("results/fleet/localhost/*.json")
    assert load_result(file)["platform"]["machine"] == "localhost"
    assert "software" in done.stdout and (tmp_path / "results/fleet/report.html").exists()


def test_a_typo_keeps_the_last_run_and_a_retry_replaces_a_lost_result(tmp_path):
    out = tmp_path / "results/fleet"
    assert "Outliers were not sought" in run_fleet(tmp_path, "--", *BRIEF_RUN, code=0).stdout
    before = {name: (out / name).read_text() for name in ("fleet.state", "report.html")}
    run_fleet(tmp_path, "--", "--quikc", code=2)
    assert before == {name: (out / name).read_text() for name in before}

    (file,) = out.glob("localhost/*.json")
    file.unlink()
    run_fleet(tmp_path, "--retry", code=0)
    assert len(list(out.glob("localhost/*.json"))) == 1 and (out / "report.html").exists()


def test_the_report_does_without_the_lost_result_of_a_host_that_is_not_run_again(tmp_path):
    out = tmp_path / "results/fleet"
    run_fleet(tmp_path, "--", *BRIEF_RUN, code=0)
    state = json.loads((out / "fleet.state").read_text())
    state["hosts"]["gone"] = {"status": "ok", "detail": "", "files": ["gone/a.json"]}
    (out / "fleet.state").write_text(json.dumps(state))
    assert "missing or damaged: gone/a.json" in run_fleet(tmp_path, "--retry", code=1).stdout
    assert statuses(out) == {"localhost": "software", "gone": "failed"}
    assert "localhost" in (out / "report.html").read_text()


@pytest.mark.parametrize("compare_code, code", [(2, 1), (4, 0)])
def test_what_compare_says_is_shown_and_only_its_errors_fail_the_fleet(tmp_path, compare_code, code):
    program = stand_in(tmp_path, f"echo 'slotbench: its own words' >&2; exit {compare_code}", command="compare")
    done = run_fleet(tmp_path, "--binary", program, "--", *BRIEF_RUN, code=code)
    assert "its own words" in done.stderr and "three like machines" not in done.stdout
    assert (tmp_path / "results/fleet/report.html").exists()


@pytest.mark.parametrize("script, timeout, status", [("trap '' TERM; exec sleep 600", 1, "timed out"),
                                                     ("kill -KILL $$", 600, "failed")])
def test_a_killed_run_has_timed_out_only_if_its_time_was_up(tmp_path, script, timeout, status):
    run_fleet(tmp_path, "--binary", stand_in(tmp_path, script), "--timeout", timeout, code=1)
    assert statuses(tmp_path / "results/fleet") == {"localhost": status}


@pytest.mark.parametrize("kind, warning, status, code", [("discrete", "gpu_unseen", "failed", 1),
                                                         ("software", "gpu_unseen", "software", 0),
                                                         ("discrete", "another", "ok", 0)])
def test_a_card_that_vulkan_does_not_see_fails_its_host(tmp_path, kind, warning, status, code):
    message = "The GPU at 0000:41:00.0 has no driver."
    result = {**minimal(), "warnings": [{"code": warning, "message": message}]}
    result["device"]["type"] = kind
    (tmp_path / "made.json").write_text(json.dumps(result))
    program = stand_in(tmp_path, f"for card in a b; do cp {tmp_path}/made.json results/$card.json; done")
    done = run_fleet(tmp_path, "--binary", program, code=code)
    out = tmp_path / "results/fleet"
    assert statuses(out) == {"localhost": status} and done.stdout.count(message) == (warning == "gpu_unseen")
    assert len(list(out.glob("localhost/*.json"))) == 2 and (out / "report.html").exists()


def test_ctrl_c_ends_the_run_and_leaves_the_host_clean_and_ready_for_a_retry(tmp_path):
    program = stand_in(tmp_path, f'echo "$PWD" > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/began; exec sleep 600')
    fleet = subprocess.Popen([ROOT / "scripts/fleet", "--binary", program], cwd=tmp_path,
                             env=fleet_environment(tmp_path))
    wait_until((tmp_path / "began").exists)
    fleet.send_signal(signal.SIGINT)
    assert fleet.wait(120) == 130
    assert statuses(tmp_path / "results/fleet") == {"localhost": "unfinished"}
    wait_until(lambda: not os.path.exists((tmp_path / "began").read_text().strip()))


@pytest.mark.parametrize("arguments, complaint", [
    (("-i", "missing.ini"), "there is no inventory missing.ini"),
    (("-j", "0"), "whole number"),
    (("--retry",), "no earlier run"),
    (("--", "--output=x.json"), "--output cannot be"),
    (("--", "--quikc"), "--quikc"),
    (("--", "check", "--quikc"), "--quikc"),
    (("--", "check", "--json"), "--json cannot be"),
    (("--", "cpu-host-latnecy"), "cpu-host-latnecy"),
    (("--", "--precision", "fine"), "--precision: give a number"),
    (("--binary", "missing"), "not a program"),
])
def test_bad_arguments_leave_nothing(tmp_path, arguments, complaint):
    assert complaint in run_fleet(tmp_path, *arguments, code=2).stderr
    assert not list(tmp_path.iterdir())


def test_every_host_has_a_folder_of_its_own():
    hosts = ["a/b", "a%2Fb", ".", "..", "report.html", "ü" * 300, "ü" * 301, "a\nb"]
    names = {folder_name(host) for host in hosts}
    assert len(names) == len(hosts) and not names & {".", "..", "report.html"}
    assert all("/" not in name and len(name.encode()) <= 255 for name in names)


def test_a_host_cannot_choose_where_its_files_go():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name in ("../../up.json", "run.sh", "link.json"):
            member = tarfile.TarInfo(name)
            member.type = tarfile.SYMTYPE if name == "link.json" else tarfile.REGTYPE
            archive.addfile(member, io.BytesIO())
    assert unpack(base64.b64encode(packed.getvalue()).decode()) == {"up.json": b""}
