"""The man page and the bash completion agree with --help."""
import re
import subprocess

import pytest

from harness import BINARY, slotbench


def help_of(*command):
    """The options and subcommands that --help lists."""
    options, _, inner = slotbench(*command, "--help").stdout.partition("Subcommands:")
    return (set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", options, re.MULTILINE)),
            re.findall(r"^  (\w+)  ", inner, re.MULTILINE))


def commands(*outer):
    options, inner = help_of(*outer)
    return [(outer, options)] + [found for name in inner for found in commands(*outer, name)]


@pytest.fixture(scope="module")
def complete():
    script = slotbench("manual", "bash").stdout
    script += 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _slotbench; printf "%s\\n" "${COMPREPLY[@]}"'

    def offered(*words, cwd=None):
        done = subprocess.run(["bash", "-c", script, "bash", BINARY, *words], cwd=cwd, capture_output=True, text=True)
        assert done.stderr == ""
        return set(done.stdout.splitlines()) - {""}
    return offered


def test_every_option_is_in_both(complete):
    sections = slotbench("manual", "man").stdout.replace("\\-", "-").split(".SS ")
    listed = commands()[1:]
    assert ("topology",) in [command for command, _ in listed]
    for command, options in listed:
        (section,) = [text for text in sections if text.startswith(" ".join(("slotbench", *command)) + "\n")]
        assert set(re.findall(r"\\fB\\&(--[\w-]+)", section)) == options - {"--help"}
        assert complete(*command, "--") == options


def test_commands_are_completed(complete):
    assert complete("") == set(help_of()[1])
    assert complete("to") == {"topology"}
    assert complete("--vers") == {"--version"}
    assert complete("net", "") == {"run", "serve", "ntb"}
    assert complete("--quick", "--slo") == {"--slot"}


def test_benchmarks_and_choices_are_completed(complete):
    assert complete("run", "--quick", "gpu-host-") == {"gpu-host-latency", "gpu-host-bandwidth"}
    assert complete("run", "--order", "") == {"random", "linear"}
    assert complete("report", "--format", "") == {"html", "svg", "md", "png", "csv", "prometheus"}


def test_paths_are_completed(complete, tmp_path):
    (tmp_path / "a folder").mkdir()
    (tmp_path / "a.json").write_text("")
    assert complete("topology", "--sysfs", "a", cwd=tmp_path) == {"a folder"}
    assert complete("topology", "--sysfs", "=", "a", cwd=tmp_path) == {"a folder"}
    assert complete("compare", "a", cwd=tmp_path) == {"a folder", "a.json"}
    assert complete("compare", "--fail-above", "a", cwd=tmp_path) == set()
