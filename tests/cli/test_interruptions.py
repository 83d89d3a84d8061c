"""Signals, full disks, closed pipes and rival runs: no earlier result is harmed, and every result's file is whole."""
import fcntl
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import load_result, parse_result
from posed_gpus import SOFTWARE
from posing import BRIEF, TRACE, Run, fault, value_of

BENCHMARKS = ["cpu-host-latency", "gpu-host-latency", "cpu-vram-latency"]
EXIT_CODES = {signal.SIGINT: 130, signal.SIGTERM: 143, signal.SIGKILL: -signal.SIGKILL}
each_signal = pytest.mark.parametrize("sent", EXIT_CODES, ids=lambda each: each.name)


def pause_at(call):
    return fault("signal", call, signal=signal.SIGSTOP.value)


BEFORE_ANY_SAVE = pause_at("vkCreateDevice")
AFTER_ONE_SAVE = pause_at("vkQueueSubmit")  # the first benchmark submits nothing


def begin(folder, *arguments, **options):
    return Run(folder, SOFTWARE, "run", *BENCHMARKS, *BRIEF, "--platform", "board", "--slot", "slot", *arguments,
               validate=False, **options)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    done = begin(tmp_path_factory.mktemp("first"), "--output", "result.json", injected=TRACE).finish()
    done.text = (done.folder / "result.json").read_text()
    return done


class Shelf:
    """The folder that a run saves to, which already holds a result."""

    def __init__(self, path, text):
        self.path, self.text, self.earlier = path, text, []
        path.mkdir(parents=True, exist_ok=True)
        self.add("earlier.json")

    def add(self, name):
        (self.path / name).write_text(self.text)
        self.earlier.append(name)

    def new_results(self, drafts_allowed=False):
        """The names of the benchmarks in each new file, after checking all that is here."""
        assert all((self.path / name).read_text() == self.text for name in self.earlier)
        new = [path for path in self.path.iterdir() if path.name not in self.earlier]
        drafts = [path for path in new if path.suffix != ".json"]
        assert not drafts or (drafts_allowed and all(path.name.startswith(".") for path in drafts)), drafts
        results = [load_result(path) for path in new if path not in drafts]
        assert all(value_of(benchmark) > 0 for result in results for benchmark in result["benchmarks"])
        return [[benchmark["name"] for benchmark in result["benchmarks"]] for result in results]


@pytest.fixture
def shelf(tmp_path, first_run):
    return Shelf(tmp_path / "results/board", first_run.text)


@each_signal
def test_a_signal_during_any_stage_keeps_what_was_finished(tmp_path, first_run, sent):
    calls = first_run.notes("call")
    # Each signal takes other calls, and all take the last.
    for number in [*range(1 + list(EXIT_CODES).index(sent) * 4, len(calls), 13), len(calls)]:
        folder = tmp_path / str(number)
        shelf = Shelf(folder / "results/board", first_run.text)
        done = begin(folder, injected=fault("signal", at=number, signal=sent.value)).finish(EXIT_CODES[sent])
        running = done.notes("fault")[0]["benchmark"]
        finished = BENCHMARKS.index(running) if running else 0
        (saved,) = shelf.new_results() or [[]]
        # The benchmark that was running is kept only if it had already done all of its work.
        assert saved in (BENCHMARKS[:finished], BENCHMARKS[:finished + 1]), number


@each_signal
@pytest.mark.parametrize("pause", [BEFORE_ANY_SAVE, AFTER_ONE_SAVE], ids=["first save", "second save"])
@pytest.mark.parametrize("step", [fcntl.DN_CREATE, fcntl.DN_MODIFY, fcntl.DN_RENAME], ids=["open", "write", "rename"])
def test_a_signal_in_the_middle_of_a_save_leaves_no_half_written_result(tmp_path, shelf, sent, pause, step):
    running = begin(tmp_path, injected=pause).wait_until_paused()
    watched = os.open(shelf.path, os.O_RDONLY)
    try:
        # The kernel itself sends the signal, from inside the system call that takes this step in the folder.
        fcntl.fcntl(watched, fcntl.F_SETOWN, running.process.pid)
        fcntl.fcntl(watched, fcntl.F_SETSIG, sent)
        try:
            fcntl.fcntl(watched, fcntl.F_NOTIFY, step)
        except OSError:
            running.resume().finish()
            pytest.skip("this kernel has no directory notification (dnotify)")
        assert fcntl.fcntl(watched, fcntl.F_GETOWN) == running.process.pid
        running.resume().finish(EXIT_CODES[sent])
    finally:
        os.close(watched)
    saves = (pause is AFTER_ONE_SAVE) + (sent != signal.SIGKILL or step == fcntl.DN_RENAME)
    assert shelf.new_results(drafts_allowed=sent == signal.SIGKILL) == ([BENCHMARKS[:saves]] if saves else [])


@each_signal
def test_a_run_stopped_before_it_has_a_figure_does_not_replace_its_output(tmp_path, shelf, sent):
    stop = fault("signal", "vkCreateDevice", signal=sent.value)
    begin(tmp_path, "--output", shelf.path / "earlier.json", injected=stop).finish(EXIT_CODES[sent])
    assert shelf.new_results() == []


def test_an_interrupted_run_still_prints_one_document(tmp_path):
    stop = fault("signal", "vkQueueSubmit", signal=signal.SIGINT.value)
    result = parse_result(begin(tmp_path, "--output", "-", injected=stop).finish(130).stdout)
    assert [benchmark["name"] for benchmark in result["benchmarks"]] == BENCHMARKS[:1]


@pytest.mark.parametrize("pause, kept", [(BEFORE_ANY_SAVE, []), (AFTER_ONE_SAVE, [BENCHMARKS[:1]])])
def test_a_disk_that_fills_keeps_the_last_whole_save(tmp_path, first_run, pause, kept):
    (tmp_path / "results").mkdir()
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                     'mount -t tmpfs -o size=256k none results && exec "$@"', "sh"]
    if subprocess.run([*on_small_disk, "true"], cwd=tmp_path, capture_output=True).returncode != 0:
        pytest.skip("a mount namespace cannot be made here")
    running = begin(tmp_path, injected=pause, launcher=on_small_disk).wait_until_paused()
    disk = os.open(f"/proc/{running.process.pid}/cwd/results", os.O_RDONLY)  # which keeps it after the run has ended
    try:
        shelf = Shelf(Path(f"/proc/self/fd/{disk}/board"), first_run.text)
        with pytest.raises(OSError, match="No space"):
            (shelf.path.parent / "filling").write_bytes(bytes(1 << 20))
        done = running.resume().finish(1)
        assert shelf.new_results() == kept
    finally:
        os.close(disk)
    assert "No space left on device" in done.said and "Saved" not in done.stdout
    assert BENCHMARKS[len(kept)] in done.stdout, "the figure that could not be saved must still be shown"


def test_a_write_that_is_cut_short_does_not_replace_the_output(tmp_path, shelf):
    running = begin(tmp_path, "--output", shelf.path / "earlier.json", injected=BEFORE_ANY_SAVE).wait_until_paused()
    resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, (500, 500))
    assert "cannot write" in running.resume().finish(1).said
    assert shelf.new_results() == []


def test_a_full_standard_output_is_a_failure(tmp_path):
    with open("/dev/full", "w") as full:
        assert "cannot write to standard output" in begin(tmp_path, "--output", "-", stdout=full).finish(1).said


@pytest.mark.parametrize("stream, arguments, code, saved", [
    ("stdout", (), 1, [BENCHMARKS]),
    ("stdout", ("--output", "-"), 1, []),
    ("stderr", (), 0, [BENCHMARKS]),
])
def test_a_closed_pipe_costs_no_saved_result(tmp_path, shelf, stream, arguments, code, saved):
    reader, writer = os.pipe()
    os.close(reader)
    try:
        begin(tmp_path, *arguments, **{stream: writer}).finish(code)
    finally:
        os.close(writer)
    assert shelf.new_results() == saved


def run_together(folder, *arguments):
    rivals = [begin(folder, *arguments, injected=pause_at("vkCreateInstance")).wait_until_paused() for _ in range(3)]
    for rival in rivals:
        rival.resume()
    return [rival.finish() for rival in rivals]


def test_runs_that_start_together_each_keep_a_file(tmp_path, shelf):
    named = {done.stdout.split("Saved ")[1].splitlines()[0] for done in run_together(tmp_path)}
    assert len(named) == 3 and shelf.new_results() == [BENCHMARKS] * 3


def test_runs_that_share_an_output_leave_one_whole_result(tmp_path, shelf):
    run_together(tmp_path, "--output", shelf.path / "shared.json")
    assert shelf.new_results() == [BENCHMARKS]


def test_a_name_that_another_run_takes_first_is_left_to_it(tmp_path, shelf):
    began = int(time.time())
    running = begin(tmp_path, injected=BEFORE_ANY_SAVE).wait_until_paused()
    for second in range(began - 1, int(time.time()) + 2):
        shelf.add(time.strftime("slot-%Y%m%dT%H%M%SZ.json", time.gmtime(second)))
    assert "Z-2.json" in running.resume().finish().stdout
    assert shelf.new_results() == [BENCHMARKS]
