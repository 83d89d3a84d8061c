"""Test hosts in network namespaces of their own. They need no root, reach nothing else, and end with their maker."""
import os
import shutil
import subprocess
from pathlib import Path
from typing import Optional, Union

Word = Union[str, int, Path]
SEARCH_PATH = os.environ.get("PATH", "") + ":/usr/sbin:/sbin"


def find_program(name: str) -> Optional[str]:
    return shutil.which(name, path=SEARCH_PATH)


def why_unavailable() -> Optional[str]:
    """What keeps this machine from making the hosts, or None."""
    for program in ("unshare", "nsenter", "ip", "tc"):
        if not find_program(program):
            return f"{program} is not installed"
    try:
        with Network() as network:
            network.join(network.add_host(), network.add_host(), 0)
    except (OSError, subprocess.CalledProcessError) as error:
        return f"network namespaces cannot be made here: {error}"
    return None


class Host:
    def __init__(self, launcher: list[str]) -> None:
        self.holder = subprocess.Popen([*launcher, "sh", "-c", "echo; exec cat"], stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert self.holder.stdout
        if not self.holder.stdout.readline():
            raise OSError(self.holder.communicate()[1].strip())

    def command(self, *words: Word) -> list[str]:
        """The command line that runs these words on this host."""
        return ["nsenter", "--target", str(self.holder.pid), "--user", "--net", "--preserve-credentials",
                *map(str, words)]

    def run(self, line: str) -> str:
        return subprocess.run(self.command("sh", "-ec", line), check=True, stdout=subprocess.PIPE, text=True,
                              env={**os.environ, "PATH": SEARCH_PATH}, timeout=60).stdout

    def shape(self, interface: str, mbit_per_s: int) -> None:
        self.run(f"tc qdisc add dev {interface} root tbf rate {mbit_per_s}mbit burst 256kb latency 20ms")


class Network:
    def __init__(self) -> None:
        self.hosts: list[Host] = []

    def __enter__(self) -> "Network":
        return self

    def __exit__(self, *_: object) -> None:
        for host in self.hosts:
            host.holder.communicate()

    def add_host(self) -> Host:
        first = ["unshare", "--user", "--map-root-user", "--net"]
        self.hosts.append(Host(self.hosts[0].command("unshare", "--net") if self.hosts else first))
        self.hosts[-1].run("ip link set lo up")
        return self.hosts[-1]

    @staticmethod
    def join(near: Host, far: Host, number: int, mtu: int = 1500) -> str:
        """Lays a veth pair called linkNUMBER at both ends, and returns the far end's address."""
        name = f"link{number}"
        near.run(f"ip link add {name} type veth peer name {name} netns {far.holder.pid}")
        for end, host in enumerate((near, far), start=1):
            host.run(f"ip address add 10.77.{number}.{end}/24 dev {name}; ip link set {name} mtu {mtu} up")
        return f"10.77.{number}.2"
