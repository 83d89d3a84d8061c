#!/usr/bin/env python3
"""Times compare and report on 1,000 and on 10,000 copies of a result, and prints the ratios.

Each pair of copies stands for one machine with two slots. The copies go in a temporary folder, which takes 11,000 times
the size of the result.
"""
import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = (["compare"], ["compare", "--json"], ["compare", "--outliers"], ["report", "--output", "-"])


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    memory_mib: float
    output_mib: float


def write_copies(template: Path, folder: Path, count: int) -> None:
    result = json.loads(template.read_text(encoding="utf-8"))
    result["source"] = "simulated"
    headlines = [(each["headline"], each["headline"]["value"]) for each in result["benchmarks"] if "headline" in each]
    noise = random.Random(1)
    folder.mkdir()
    for index in range(count):
        hops = index % 2
        result["platform"]["machine"] = f"node-{index // 2}"
        result["device"]["address"] = f"0000:0{1 + hops}:00.0"
        result["slot"].update(label=f"slot-{hops}", attachment=("cpu", "chipset")[hops], chipset_hops=hops)
        for headline, value in headlines:
            headline["value"] = value * (1 + hops / 2) * noise.gauss(1, 0.002)
        (folder / f"{index}.json").write_text(json.dumps(result), encoding="utf-8")


def cost_of(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(command)} ended with {process.returncode}")
        return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.tell() / 1024 ** 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result", type=Path, help="a GPU result to copy")
    parser.add_argument("--binary", type=Path, default=ROOT / "build/slotbench")
    parser.add_argument("--against", type=Path, help="another build, to time beside it on the larger count")
    parser.add_argument("--files", type=int, default=1000, help="the smaller count (default: 1000)")
    arguments = parser.parse_args()
    counts = (arguments.files, 10 * arguments.files)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(count)) for count in counts]
        for folder, count in zip(folders, counts):
            write_copies(arguments.result, folder, count)
        print(f"Each file has {(folders[0] / '0.json').stat().st_size / 1024:.0f} KiB.")
        print(f"{'command':20} {'files':>6} {'wall s':>8} {'CPU s':>8} {'memory MiB':>11} {'output MiB':>11}")
        for command in COMMANDS:
            few, many = costs = [cost_of([str(arguments.binary), *command, str(folder)]) for folder in folders]
            for count, cost in zip(counts, costs):
                print(f"{' '.join(command):20} {count:6} {cost.wall_s:8.2f} {cost.cpu_s:8.2f} {cost.memory_mib:11.0f} "
                      f"{cost.output_mib:11.2f}")
            print(f"{'':20} {'ratio':>6} {many.wall_s / few.wall_s:8.1f} {many.cpu_s / few.cpu_s:8.1f} "
                  f"{many.memory_mib / few.memory_mib:11.1f}", flush=True)
            if arguments.against:
                other = cost_of([str(arguments.against), *command, str(folders[1])])
                print(f"{'  the other build':20} {counts[1]:6} {other.wall_s:8.2f} {other.cpu_s:8.2f} "
                      f"{other.memory_mib:11.0f} {other.output_mib:11.2f}")
                print(f"{'  this over that':27} {many.wall_s / other.wall_s:8.2f} {many.cpu_s / other.cpu_s:8.2f} "
                      f"{many.memory_mib / other.memory_mib:11.2f}", flush=True)


if __name__ == "__main__":
    main()
