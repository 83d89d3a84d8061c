"""Runs the real binary for the tests of the commands."""
import glob
import json
import os
import subprocess
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SLOTBENCH_BUILD", ROOT / "build")).resolve()
BINARY = BUILD / "slotbench"
SHARED = ROOT.parent / "shared"
SCHEMA = json.loads((ROOT / "results/schema.json").read_text())
MACHINE_SCHEMA = json.loads((ROOT / "results/machine-schema.json").read_text())
LAVAPIPE = os.environ.get("SLOTBENCH_LAVAPIPE") or ":".join(glob.glob("/usr/share/vulkan/icd.d/lvp_icd*.json"))
NO_VULKAN = {"VK_DRIVER_FILES": "/nonexistent.json", "VK_ICD_FILENAMES": "/nonexistent.json"}
SANITIZED = (BUILD / "CMakeCache.txt").exists() and "SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
SANITIZER_SETTINGS = {
    # What an unloaded driver's globals held would look like a leak.
    "LD_PRELOAD": str(BUILD / "tests/layer/libkeep_loaded.so"),
    # A report must not pass for one of slotbench's own exit codes. Reading symbols doubles the cost of a run: to see
    # a report's names, run the test with ASAN_OPTIONS=symbolize=1.
    "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0:symbolize=0:" + os.environ.get("ASAN_OPTIONS", ""),
    "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{ROOT}/tests/layer/leak_suppressions.txt'",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
}


def environment(extra=None):
    """Lavapipe alone, under the validation layer with its synchronization checks. CUDA is the stand-in, with no GPU."""
    return {
        **os.environ,
        "VK_DRIVER_FILES": LAVAPIPE,
        "VK_ICD_FILENAMES": LAVAPIPE,
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "VK_LAYER_SETTINGS_PATH": str(ROOT / "tests/support/vk_layer_settings.txt"),
        "NODEVICE_SELECT": "1",
        "LD_LIBRARY_PATH": ":".join(filter(None, [f"{BUILD}/tests/cuda", os.getenv("LD_LIBRARY_PATH")])),
        **(SANITIZER_SETTINGS if SANITIZED else {}),
        **(extra or {}),
    }


def check_silent_layers(output):
    for sign in ("Validation Error", "Validation Warning", "Validation Performance", "VUID-", "SYNC-HAZARD"):
        assert sign not in output, output


def slotbench(*arguments, code=0, env=None, cwd=None, timeout=240):
    """Runs slotbench and checks its exit code (None for any) and that no validation message came."""
    done = subprocess.run([BINARY, *map(str, arguments)], env=environment(env), cwd=cwd, timeout=timeout,
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    check_silent_layers(done.stdout + done.stderr)
    assert code is None or done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def refuse_constant(name):
    raise AssertionError(f"{name} in a result")


def parse_result(text):
    """The result in this text, checked against the schema."""
    result = json.loads(text, parse_constant=refuse_constant)
    jsonschema.Draft7Validator(SCHEMA).validate(result)
    return result


def load_result(path):
    return parse_result(Path(path).read_text(encoding="utf-8"))


def load_check(path):
    """The file of a check, checked against its schema."""
    check = json.loads(Path(path).read_text(encoding="utf-8"), parse_constant=refuse_constant)
    resolver = jsonschema.RefResolver("", MACHINE_SCHEMA, store={"schema.json": SCHEMA})
    jsonschema.Draft7Validator(MACHINE_SCHEMA, resolver=resolver).validate(check)
    return check


def benchmark(result, name):
    (found,) = [each for each in result["benchmarks"] if each["name"] == name]
    return found


def check_main_job(run, folder):
    """A packaged program, started by run(*arguments, cwd=...), measures and reports in a new folder."""
    folder.mkdir()
    run("run", "gpu-host-latency", "--quick", "--precision", "20", cwd=folder)
    (file,) = folder.glob("results/*/*.json")
    assert benchmark(load_result(file), "gpu-host-latency")["headline"]["value"] > 0
    run("report", "results", cwd=folder)
    assert "<svg" in (folder / "slotbench-report.html").read_text(encoding="utf-8")
