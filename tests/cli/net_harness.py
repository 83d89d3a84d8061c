"""Servers, clients and fake sysfs trees for the tests of `slotbench net`."""
import contextlib
import hmac
import os
import socket
import subprocess
import sys
import time

from harness import BINARY, NO_VULKAN, ROOT, environment, parse_result

sys.path.insert(0, str(ROOT / "scripts/lib"))

TOKEN = "a token that only these tests know"
PATIENCE_S = 120
# Short points, and limits that a loaded machine does not reach.
BRIEF = ("--duration", 0.04, "--timeout", 60)


def start(*arguments, host=None, token=TOKEN, launcher=()):
    command = [*launcher, BINARY, "net", *map(str, arguments)]
    return subprocess.Popen(host.command(*command) if host else command, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
                            env=environment({**NO_VULKAN, "SLOTBENCH_TOKEN": token}))


def finish(process, code=0):
    """Waits for the process, checks its exit code, and returns its stdout and stderr."""
    try:
        out, err = process.communicate(timeout=PATIENCE_S)
    finally:
        process.kill()
    assert process.returncode == code, f"exit {process.returncode}\n{out}\n{err}"
    return out, err


def run(*arguments, code=0, **how):
    """The result of `net run`, and its text for people."""
    out, err = finish(start("run", "--output", "-", *arguments, **how), code)
    return parse_result(out), err


@contextlib.contextmanager
def serving(*arguments, **how):
    """A server on a free port. It has `address` and `port`, and must still be sound at the end."""
    server = start("serve", "--port", 0, *arguments, **how)
    try:
        line = server.stdout.readline()
        assert line.startswith("Listening on "), server.communicate()
        server.address = line.split()[-1]
        server.port = int(server.address.rsplit(":", 1)[1])
        yield server
        if server.returncode is None:
            server.terminate()
            finish(server, 143)
    finally:
        server.kill()
        server.wait()


def read_until(stream, text):
    """Reads without buffering, so that `finish` gets all the rest."""
    seen = b""
    while text.encode() not in seen:
        byte = os.read(stream.fileno(), 1)
        assert byte, f"no {text!r} in {seen!r}"
        seen += byte


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def on_path(result, path, name="net-stream"):
    (found,) = [each for each in result["benchmarks"] if (each["path"], each["name"]) == (path, name)]
    return found


def warning_codes(benchmark):
    return {warning["code"] for warning in benchmark["warnings"]}


class Speaker:
    """The control protocol, written a second time."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_S)
        self.reader = self.socket.makefile("rb")

    def close(self):
        self.reader.close()
        self.socket.close()

    def say(self, verb, **values):
        text = "\n".join([verb, *(f"{key}={value}" for key, value in values.items())]).encode()
        self.socket.sendall(len(text).to_bytes(2, "big") + text)

    def hear(self):
        verb, *lines = self.reader.read(int.from_bytes(self.reader.read(2), "big")).decode().split("\n")
        return {"verb": verb, **dict(line.split("=", 1) for line in lines)}

    def prove(self):
        challenge = self.hear()["challenge"]
        self.proof = hmac.new(TOKEN.encode(), f"slotbench client {challenge}".encode(), "sha1").hexdigest()
        self.say("open", proof=self.proof)
        return self.hear()

    def ask_for_stream(self, **changes):
        self.say("transfer", **{"kind": 0, "size_bytes": 4096, "duration_us": 10000, "seed": 1, "reverse": 1,
                                "no_delay": 0, "together": 0, **changes})

    def rest(self):
        """All that comes until the server hangs up."""
        with contextlib.suppress(ConnectionResetError):
            return self.reader.read()
        return b""


ROOT_PORT, NTB = "0000:00:03.0", "0000:03:00.1"


def write_files(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(f"{text}\n")


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def lay_out_ntb(sysfs):
    """A root port with an NTB under it. Returns the folder of the NTB device, which repeats the PCI address."""
    folder = sysfs / "devices/pci0000:00"
    for bus in ("ntb", "ntb_transport"):
        (sysfs / "bus" / bus).mkdir(parents=True)
    for address, vendor, device, kind in ((ROOT_PORT, "8086", "2f08", "0604"), (NTB, "111d", "8091", "0680")):
        folder = folder / address
        write_files(folder, vendor=f"0x{vendor}", device=f"0x{device}", current_link_speed="5.0 GT/s PCIe",
                    current_link_width=4, **{"class": f"0x{kind}00"})
        link(folder / "subsystem", sysfs / "bus/pci")
        link(sysfs / "bus/pci/devices" / address, folder)
    link(folder / NTB / "subsystem", sysfs / "bus/ntb")
    return folder / NTB
