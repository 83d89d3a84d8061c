"""The NTB code against fake trees, which follow the kernel's source. None of it has met hardware."""
import contextlib
import os
import signal
import threading

import pytest

from harness import parse_result
from net_harness import (BRIEF, NTB, ROOT_PORT, finish, lay_out_ntb, link, on_path, run, serving, start, wait_until,
                         warning_codes, write_files)

ORIGINALS = {"chunk_order": "19", "total_order": "30", "use_dma": "N"}
INFO = """    Performance measuring tool info:

Local port 0, Global index 0
Test status: idle
Port 2 (0), Global index 1:
\tLink status: {}
\tOut buffer size 0x0000000000010000
"""


@contextlib.contextmanager
def repeating(step):
    stop = threading.Event()

    def repeat():
        while not stop.wait(0.001):
            step()
    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.fixture
def netdev_tree(tmp_path):
    """Loopback, shown as an NTB's interface."""
    client = lay_out_ntb(tmp_path) / "ntb_netdev0"
    (client / "net/lo").mkdir(parents=True)
    link(client / "subsystem", tmp_path / "bus/ntb_transport")
    link(tmp_path / "class/net/lo", client / "net/lo")
    write_files(tmp_path / "module/ntb_transport/parameters", use_dma="Y", copy_bytes=1024, transport_mtu=65536)
    return tmp_path


def stream_on(sysfs):
    result, text = run("--quick", "--only", "net-stream", "--duration", 0.5, "--timeout", 60, "--sysfs", sysfs)
    assert result["source"] == "simulated"
    return on_path(result, "loopback"), text


def test_an_ntb_interface_has_its_pci_path_once_and_its_settings(netdev_tree):
    stream, text = stream_on(netdev_tree)
    interface = stream["interface"]
    assert [device["address"] for device in interface["pci_path"]] == [ROOT_PORT, NTB]
    assert [interface["ntb"][key] for key in ("use_dma", "copy_bytes", "use_msi")] == [True, 1024, None]
    assert stream["headline"]["net"]["header_percent_calculated"] == pytest.approx(100 * 78 / (78 + 16384), rel=1e-4)
    assert "sender_dma_share" not in stream["headline"]["net"] and "dma_share_unknown" in warning_codes(stream)
    assert f"{ROOT_PORT} > {NTB}, link Gen2 x4" in text


def test_a_server_tells_its_ntb_settings_and_that_they_are_simulated(netdev_tree):
    with serving("--timeout", 60, "--sysfs", netdev_tree) as ntb, serving("--timeout", 60) as plain:
        result, _ = run(ntb.address, plain.address, "--quick", "--only", "net-stream", *BRIEF)
    assert result["source"] == "simulated" and "simulated" in warning_codes(result)
    interface = on_path(result, "peer-1")["interface"]
    assert [interface["server_ntb"][key] for key in ("use_dma", "copy_bytes", "use_msi")] == [True, 1024, None]
    assert "ntb" not in interface
    assert not any("server_ntb" in on_path(result, path)["interface"] for path in ("loopback", "peer-2", "all-peers"))


@pytest.mark.parametrize("dma_frames, share", [(3, 0.75), (0, 0)])
def test_the_dma_share_comes_from_the_counters_and_not_from_use_dma(netdev_tree, dma_frames, share):
    queue = netdev_tree / "kernel/debug/ntb_transport" / NTB / "qp0"
    ticks = iter(range(10**9))

    def move_frames():
        tick = next(ticks)  # one frame comes by CPU and one by DMA, which the kernel counts twice in rx_async
        write_files(queue, next=f"rx_pkts - \t{2 * tick}\nrx_memcpy - \t{tick}\nrx_async - \t{2 * tick}\n"
                                f"tx_memcpy - \t{tick}\ntx_async - \t{5000 + dma_frames * tick}\nUsing TX DMA - \tYes")
        (queue / "next").replace(queue / "stats")

    move_frames()
    with repeating(move_frames):
        stream, _ = stream_on(netdev_tree)
    assert [stream["headline"]["net"][f"{end}_dma_share"] for end in ("sender", "receiver")] == [share, 0.5]
    assert ("dma_not_used" in warning_codes(stream)) == (share == 0)


class FakeNtbPerf:
    """Its file `run` is a pipe, so a write to it blocks until the module plays along, as the real one's does."""

    def __init__(self, sysfs):
        lay_out_ntb(sysfs)
        self.sysfs, self.threads = sysfs, 2
        self.device = sysfs / "kernel/debug/ntb_perf" / NTB
        self.folder = sysfs / "module/ntb_perf/parameters"
        write_files(self.folder, **ORIGINALS)
        write_files(self.device, info=INFO.format("up"), threads_count=2)
        os.mkfifo(self.device / "run")

    def parameters(self):
        return {name: (self.folder / name).read_text().strip() for name in ORIGINALS}

    def answer(self, thread_line):
        def play():
            while True:
                peer = (self.device / "run").read_text().strip()
                now = self.parameters()
                assert int(now["chunk_order"]) <= min(20, int(now["total_order"]))
                lines = [f"{thread}: {thread_line(thread, now)}\n" for thread in range(self.threads)]
                (self.device / "run").write_text(f"    Peer {peer} test statistics:\n" + "".join(lines))
                wait_until(self.has_no_reader)
        threading.Thread(target=play, daemon=True).start()

    def has_no_reader(self):
        try:
            os.close(os.open(self.device / "run", os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return True
        return False

    def start(self, *arguments):
        return start("ntb", "--sysfs", self.sysfs, "--output", "-", "--repeats", 2, *arguments)


@pytest.fixture
def module(tmp_path):
    return FakeNtbPerf(tmp_path)


def copied(thread, now):
    """Two threads together move as many Gbit/s as the chunk's order, and twice that by DMA. The first ends early."""
    size = int(now["chunk_order"]) * (2 if now["use_dma"] == "Y" else 1) * 62_500_000
    return f"copied {size} bytes in {900_000 + 100_000 * thread} usecs, 1 MBytes/s"


def test_the_sweep_sets_each_chunk_size_with_dma_off_and_on(module):
    module.answer(copied)
    result = parse_result(finish(module.start("--sizes", "512,16K,64K,128K"))[0])
    for name, factor in (("ntb-perf-cpu", 1), ("ntb-perf-dma", 2)):
        sweep = on_path(result, "peer-1", name)
        assert [point["samples"] for point in sweep["points"][:3]] == [[order * factor] * 2 for order in (9, 14, 16)]
        assert sweep["points"][3]["reason"] == "the memory window holds only 64 KiB"
        assert sweep["headline"]["value"] == 14 * factor and sweep["interface"]["ntb_perf_threads"] == 2
        assert [device["address"] for device in sweep["interface"]["pci_path"]] == [ROOT_PORT, NTB]
    assert module.parameters() == ORIGINALS


@pytest.mark.parametrize("status, code, outcome", [(-19, 0, "skipped"), (-5, 1, "failed")])
def test_a_missing_dma_channel_is_a_skip_and_another_error_a_failure(module, status, code, outcome):
    module.answer(lambda thread, now: f"error status {status}" if now["use_dma"] == "Y" else copied(thread, now))
    result = parse_result(finish(module.start("--sizes", "4K"), code)[0])
    assert [each["status"] for each in result["benchmarks"]] == ["measured", outcome]
    assert module.parameters() == ORIGINALS


def test_a_change_in_the_number_of_threads_fails_the_sweep(module):
    module.threads = 1
    (module.device / "threads_count").unlink()

    def then_with_two(thread, now):
        module.threads = 2
        return copied(thread, now)
    module.answer(then_with_two)
    assert "changed threads_count" in finish(module.start("--sizes", "4K"), 1)[1]


def test_a_window_that_would_hang_the_module_is_refused(module):
    write_files(module.device, info=INFO.format("up").replace("0000010000", "0000800000"))
    assert "max_mw_size=0x400000" in finish(module.start(), 3)[1]
    assert module.parameters() == ORIGINALS


def test_lockdown_is_named(module):
    write_files(module.sysfs / "kernel/security", lockdown="none [integrity] confidentiality")
    assert "locked down" in finish(module.start(), 3)[1]


def test_a_peer_that_never_comes_runs_into_the_timeout(module):
    write_files(module.device, info=INFO.format("down"))
    _, text = finish(module.start("--timeout", 0.2), 1)
    assert "no answer came within 0.2 s. The link is down" in text
    assert module.parameters() == ORIGINALS


@pytest.mark.parametrize("stop, code", [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_the_parameters_are_restored_however_the_program_ends(module, stop, code):
    sweep = module.start("--timeout", 100)
    wait_until(lambda: module.parameters()["chunk_order"] == "9")
    sweep.send_signal(stop)
    finish(sweep, code)  # the guardian holds the output open until it has done
    assert module.parameters() == ORIGINALS


def test_a_second_run_is_refused_until_the_first_has_ended(module):
    first = module.start("--timeout", 100)
    try:
        wait_until(lambda: module.parameters()["chunk_order"] == "9")
        assert "another `slotbench net ntb`" in finish(module.start("--sizes", "64K", "--timeout", 0.2), 3)[1]
        assert module.parameters()["chunk_order"] == "9"
    finally:
        first.terminate()
        finish(first, 143)
    assert "no answer came" in finish(module.start("--timeout", 0.2), 1)[1]
    assert module.parameters() == ORIGINALS


def test_the_guardian_holds_the_lock_until_it_has_restored_the_parameters(module):
    first = module.start("--timeout", 100)
    wait_until(lambda: module.parameters()["chunk_order"] == "9")
    held = module.folder / "chunk_order"
    held.unlink()
    os.mkfifo(held)  # the guardian's write waits for a reader
    first.kill()
    first.wait()
    try:
        assert "another `slotbench net ntb`" in finish(module.start(), 3)[1]
    finally:
        with open(os.open(held, os.O_RDONLY | os.O_NONBLOCK)) as pipe:
            finish(first, -9)
            restored = pipe.read()
    assert restored == "19\n"


def test_a_test_whose_parameters_were_changed_under_it_gives_no_figure(module):
    def meddle(thread, now):
        write_files(module.folder, chunk_order=20)
        return copied(thread, now)
    module.answer(meddle)
    for each in parse_result(finish(module.start("--sizes", "4K"), 1)[0])["benchmarks"]:
        assert each["reason"] == "another program changed chunk_order during a test" and not each.get("points")
    assert module.parameters() == ORIGINALS


@pytest.mark.parametrize("arguments, code, complaint", [
    (("--sizes", "3K"), 2, "powers of two"),
    (("--sizes", "2M"), 2, "up to 1 MiB"),
    (("--peer", "1"), 2, "there is no peer 1"),
    (("--device", "../x"), 2, NTB),
    (("--import", "saved.txt"), 2, "excludes"),
])
def test_bad_requests_change_nothing(module, arguments, code, complaint):
    assert complaint in finish(module.start(*arguments), code)[1]
    assert module.parameters() == ORIGINALS


def test_without_an_ntb_it_says_what_is_needed(tmp_path):
    assert "modprobe ntb_perf" in finish(start("ntb", "--sysfs", tmp_path, "--output", "-"), 3)[1]


def imported(tmp_path, text, code=0):
    (tmp_path / "saved.txt").write_text(text)
    return finish(start("ntb", "--import", tmp_path / "saved.txt", "--output", "-"), code)


def test_bare_output_is_imported_with_what_it_does_not_say_left_unknown(tmp_path):
    out, _ = imported(tmp_path, "    Peer 1 test statistics:\n0: copied 1000000 bytes in 3000 usecs, 333 MBytes/s\n")
    result = parse_result(out)
    run_of_peer = on_path(result, "peer-2", "ntb-perf")
    assert run_of_peer["headline"]["value"] == 2.66667 and "size_bytes" not in run_of_peer["headline"]
    assert result["platform"]["cpu"] is None and run_of_peer["interface"]["ntb_perf_threads"] == 1


def test_labelled_output_is_imported_as_curves(tmp_path):
    text = "".join(f"chunk_order={order} use_dma={dma}\n0: copied {order * 125_000} bytes in 1000 usecs, 1 MBytes/s\n"
                   for dma in "NY" for order in (12, 10, 10))
    for each in parse_result(imported(tmp_path, text)[0])["benchmarks"]:
        assert [(point["size_bytes"], point["samples"]) for point in each["points"]] == [(1024, [10, 10]), (4096, [12])]


@pytest.mark.parametrize("text, complaint", [
    ("    Peer 0 test statistics:\n", "no result"),
    ("0: copied 100 bytes in 10 usecs, 10 MBytes/s\n1: copied 100 bytes in 1", "line 2"),
    ("0: copied 100 bytes in 10 usecs, 10 MBytes/s\n" * 2 + "1: copied 100 bytes in 10 usecs, 10 MBytes/s", "threads"),
])
def test_output_that_would_give_a_wrong_figure_is_refused(tmp_path, text, complaint):
    assert complaint in imported(tmp_path, text, 2)[1]
