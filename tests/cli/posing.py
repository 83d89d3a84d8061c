"""Runs the real binary on GPUs that tests/layer poses, with a fault if one is asked for. It is all a simulation."""
import json
import os
import signal
import subprocess
from pathlib import Path

import harness
from posed_gpus import CPU_SLOT, add_cpu_slot

OUT_OF_HOST_MEMORY, OUT_OF_DEVICE_MEMORY, INITIALIZATION_FAILED, DEVICE_LOST, MAP_FAILED = -1, -2, -3, -4, -5
NOT_READY, TIMEOUT = 1, 2
ALWAYS = "inf"
BRIEF = ("--quick", "--precision", 50, "--seed", 1)
NO_FAULT = {}
TRACE = {"trace": 1}  # notes each call that can fail, and whether the data that is read or copied is zero


def fault(kind, on=None, at=1, times=1, **more):
    """Strikes the `at`th event named `on` (None for any), and `times` events in all. To aim at a phase of a
    benchmark, use the simulator. The kinds:

    fail     a call returns `result`            signal   the process gets `signal` as it makes a call
    drop     work, or a vkDestroy, is left out  corrupt  a word that work delivered is overwritten
    freeze   a timestamp repeats the last one   The names of work are in tests/layer/work.cpp.

    With `unfinished`, a call is struck only while that many submissions are running.
    """
    return {"kind": kind, "at": at, "times": times, **({"on": on} if on else {}), **more}


def encode(settings):
    def text(value):
        if isinstance(value, list):
            return "/".join(",".join(map(str, row)) if isinstance(row, tuple) else str(row) for row in value)
        return str(value)
    return "|".join(f"{key}={text(value)}" for key, value in settings.items())


def as_list(gpus):
    return gpus if isinstance(gpus, list) else [gpus]


def layer_environment(folder, gpus, injected, validate):
    # The loader lists a device for each driver file, so each posed GPU gets a copy of lavapipe's.
    original = Path(harness.LAVAPIPE.split(":")[0])
    manifest = json.loads(original.read_text())
    if "/" in manifest["ICD"]["library_path"]:
        manifest["ICD"]["library_path"] = str(original.parent / manifest["ICD"]["library_path"])
    drivers = [folder / f"lavapipe-{index}.json" for index in range(max(1, len(gpus)))]
    for driver in drivers:
        if not driver.exists():
            driver.write_text(json.dumps(manifest))
    return {
        "VK_DRIVER_FILES": ":".join(map(str, drivers)),
        "VK_ICD_FILENAMES": ":".join(map(str, drivers)),
        # Validation comes first, and so sees the posed device. Some loaders go by the paths, and some by the names.
        "VK_LAYER_PATH": f"/usr/share/vulkan/explicit_layer.d:{harness.BUILD}/tests/layer",
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation:" * validate + "VK_LAYER_SLOTBENCH_posing",
        "STAND_IN_FAILS": injected.get("cuda_fails", ""),
        "POSED_GPUS": "\n".join(map(encode, gpus)),
        "POSED_FAULT": encode(injected),
    }


class Run:
    """One slotbench process, which works in `folder`. `finish` checks what must hold of every run."""

    def __init__(self, folder, gpus, *arguments, injected=NO_FAULT, validate=True, launcher=(), env=None, **options):
        self.folder = folder
        # The validation layer takes a submission that failed for one that is running. Ours checks that case itself.
        validate = validate and (injected.get("kind"), injected.get("on")) != ("fail", "vkQueueSubmit")
        self.process = subprocess.Popen(
            [*launcher, harness.BINARY, *map(str, arguments)], cwd=folder, stdin=subprocess.DEVNULL, encoding="utf-8",
            env=harness.environment({**layer_environment(folder, as_list(gpus), injected, validate), **(env or {})}),
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})

    def wait_until_paused(self):
        """For a fault that sends SIGSTOP."""
        state = os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        assert state.si_code == os.CLD_STOPPED, self.process.communicate()
        return self

    def resume(self):
        self.process.send_signal(signal.SIGCONT)
        return self

    def finish(self, code=0):
        try:
            self.stdout, self.stderr = (text or "" for text in self.process.communicate(timeout=240))
        finally:
            self.process.kill()
        self.code = self.process.returncode
        self.said = "\n".join(line for line in self.stderr.splitlines() if not line.startswith("posed: "))
        harness.check_silent_layers(self.stdout + self.stderr)
        assert "posed: misuse" not in self.stderr, self.stderr
        assert code is None or self.code == code, f"exit {self.code}\n{self.stdout}\n{self.said}"
        return self

    def notes(self, event):
        """What the layer noted of this kind of event, in order. Each note names the benchmark that was running."""
        found, running = [], None
        for words in map(str.split, self.stderr.splitlines()):
            if len(words) == 2 and words[0].startswith("["):
                running = words[1]
            elif words[:2] == ["posed:", event]:
                found.append({"benchmark": running, **dict(word.split("=") for word in words[2:])})
        return found

    @property
    def result(self):
        return harness.load_result(self.folder / "result.json")

    def __getitem__(self, name):
        return harness.benchmark(self.result, name)


def start(folder, gpus, *arguments, **options):
    """Begins a brief `slotbench run` that saves to result.json. `folder`/sys stands in for /sys; unless the test has
    made one, it shows a discrete GPU in a CPU slot."""
    if not (folder / "sys").exists():
        (folder / "sys/bus/pci/devices").mkdir(parents=True)
        for gpu in [each for each in as_list(gpus) if each.get("address") == CPU_SLOT][:1]:
            add_cpu_slot(folder / "sys", pci_id=gpu["pci_id"])
    (folder / "result.json").unlink(missing_ok=True)
    return Run(folder, gpus, "run", *arguments, *BRIEF, "--sysfs", "sys", "--output", "result.json", **options)


def run(folder, gpus, *arguments, code=0, **options):
    done = start(folder, gpus, *arguments, **options).finish(code)
    assert "kind" not in options.get("injected", {}) or done.notes("fault"), "the run ended before its fault"
    return done


def value_of(benchmark):
    assert benchmark["status"] == "measured", benchmark
    return benchmark["headline"]["value"]


def check_no_figure(benchmark, status="failed", reason=""):
    assert benchmark["status"] == status and benchmark["reason"] and reason in benchmark["reason"], benchmark
    figures = {"headline", "percentiles", "histogram", "peak_gb_per_s", "l2_plateau_gb_per_s", "memcpy_gb_per_s"}
    assert not figures & benchmark.keys() and not benchmark["points"], benchmark


def warning_codes(holder):
    return {warning["code"] for warning in holder["warnings"]}
