"""Hosts with a real sshd each, in network namespaces, with throwaway keys and a throwaway account."""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests/cli"), str(ROOT / "scripts/lib"), str(ROOT / "scripts/fleet.d")]

import namespaces  # noqa: E402
from harness import BINARY, LAVAPIPE  # noqa: E402

SSHD = os.environ.get("SLOTBENCH_SSHD", "/usr/sbin/sshd")
ON_LAVAPIPE = {"VK_DRIVER_FILES": LAVAPIPE, "VK_ICD_FILENAMES": LAVAPIPE}
# sshd runs as the one user of a private /etc/passwd, so it needs no root and no account of its own.
AS_TESTER = 'mount --bind "$0" /etc/passwd && exec unshare --map-user=1000 --map-group=1000 "$@"'


class Lab:
    def __init__(self, network, folder):
        self.network, self.folder = network, folder
        self.controller = network.add_host()
        self.hosts, self.inventory, self.servers = {}, {}, []
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        for key in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        (folder / "known_hosts").write_text("* " + (folder / "host_key.pub").read_text())
        (folder / "passwd").write_text(f"tester:*:1000:1000::{folder}:/bin/sh\n")

    def add(self, name, **variables):
        """A host that is down until `boot`."""
        self.hosts[name] = self.network.add_host()
        address = self.network.join(self.controller, self.hosts[name], len(self.hosts))
        self.inventory[name] = {"ansible_host": address, **variables}

    def boot(self, name, **more):
        settings = {"HostKey": self.folder / "host_key", "AuthorizedKeysFile": self.folder / "user_key.pub",
                    "ListenAddress": self.inventory[name]["ansible_host"], "Port": 2222, "PidFile": "none",
                    "StrictModes": "no", "PasswordAuthentication": "no", "Subsystem": "sftp internal-sftp", **more}
        log = self.folder / f"sshd-{len(self.servers)}.log"
        options = [f"-o{key}={value}" for key, value in settings.items()]
        command = self.hosts[name].command("unshare", "--mount", "sh", "-c", AS_TESTER, self.folder / "passwd",
                                           SSHD, "-D", "-f", "/dev/null", "-E", log, *options)
        self.servers.append(subprocess.Popen(command, stdin=subprocess.DEVNULL))
        while not (log.exists() and "Server listening" in log.read_text()):
            with pytest.raises(subprocess.TimeoutExpired):
                self.servers[-1].wait(0.05)

    def fleet(self, *arguments, code):
        shared = {"ansible_user": "tester", "ansible_port": 2222, "ansible_python_interpreter": sys.executable,
                  "ansible_ssh_private_key_file": str(self.folder / "user_key"),
                  "ansible_ssh_args": f"-F none -o UserKnownHostsFile={self.folder}/known_hosts -o IdentitiesOnly=yes "
                                      "-o IdentityAgent=none -o ControlMaster=auto -o ControlPersist=5s",
                  "ansible_timeout": 60, "slotbench_tmpdir": str(self.scratch), "slotbench_environment": ON_LAVAPIPE}
        (self.folder / "hosts.json").write_text(json.dumps({"all": {"hosts": self.inventory, "vars": shared}}))
        return run_fleet(self.folder, "-i", self.folder / "hosts.json", *arguments, code=code, host=self.controller)


def fleet_environment(home):
    return {**os.environ, **ON_LAVAPIPE, "HOME": str(home), "ANSIBLE_REMOTE_TMP": f"{home}/remote"}


def run_fleet(home, *arguments, code, host=None):
    command = [ROOT / "scripts/fleet", "--binary", BINARY, *arguments]
    done = subprocess.run(host.command(*command) if host else list(map(str, command)), cwd=home, timeout=600,
                          env=fleet_environment(home), capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stdout + done.stderr + "".join(map(Path.read_text, home.glob("**/*.log")))
    return done


@pytest.fixture
def lab():
    if problem := namespaces.why_unavailable() or (None if os.path.exists(SSHD) else "sshd is missing"):
        pytest.skip(problem)
    # A short path, since ssh's control sockets lie under it.
    with tempfile.TemporaryDirectory(prefix="fleet") as folder, namespaces.Network() as network:
        made = Lab(network, Path(folder))
        yield made
        for server in made.servers:
            server.terminate()
            server.wait()
