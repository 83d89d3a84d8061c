"""Made-up result files for the tests of compare and report. Their shapes follow readings from an H100."""
import json
import math
import random

KIB, MIB = 1024, 1024 ** 2
GEN3_X4, GEN4_X4 = {"speed_gts": 8, "width": 4}, {"speed_gts": 16, "width": 4}
GEN4_X16 = {"speed_gts": 16, "width": 16}


def point(value, error=0.002, **more):
    return {"value": value, "ci95": [value * (1 - error), value * (1 + error)], "samples": [], **more}


def entry(name, value, unit="ns", points=(), headline=None, **more):
    return {"name": name, "status": "measured", "unit": unit, "better": "lower" if unit == "ns" else "higher",
            "headline": point(value, **(headline or {})), "points": list(points), "warnings": [], **more}


def minimal(latency=650.0, label="cpu", hops=0, machine="m1", gpu="Test GPU", benchmarks=None, **device):
    """Only the keys that another tool's script would write."""
    return {
        "schema_version": 1, "source": "measured", "tool": {"version": "", "commit": ""},
        "platform": {"name": "Test board", "machine": machine, "board": "", "cpu": "", "os": ""},
        "device": {"name": gpu, "type": "discrete", "address": f"0000:{1 + hops:02x}:00.0", "driver": "1.0",
                   "crosses_pcie": True, **device},
        "slot": {"label": label, "attachment": "chipset" if hops else "cpu", "chipset_hops": hops, "switch_hops": 0},
        "benchmarks": benchmarks or [entry("gpu-host-latency", latency)],
    }


def sweep(first, last, value_at, error=0.01, extra=lambda size: {}):
    sizes = [first << shift for shift in range(int(math.log2(last // first)) + 1)]
    return [point(value_at(size), error, size_bytes=size, **extra(size)) for size in sizes]


def cache_curve(first_level, second_level, miss):
    return sweep(4 * KIB, 256 * MIB,
                 lambda size: first_level if size <= 128 * KIB else second_level if size <= 16 * MIB else miss)


def events(name, median, headline):
    edges = [median * 0.8 * 1.03 ** step for step in range(49)]
    bins = [{"low": low, "high": high,
             "count": int(4000 * math.exp(-math.log(low / median) ** 2 * 90) + 9 * median / low)}
            for low, high in zip(edges, edges[1:])]
    return entry(name, median * headline, histogram=bins,
                 percentiles={"p50": median, "p99": median * 1.37, "p99_9": median * 2.1})


def transfer(name, peak, half_size):
    points = sweep(512, 64 * MIB, lambda size: peak * size / (size + half_size), 0.04,
                   lambda size: {"cpu_s_per_gib": 0.002 + 400 / size})
    return entry(name, points[-1]["value"], "GB/s", points, {"size_bytes": 64 * MIB})


def full(label="CPU lanes", hops=0):
    """Every benchmark of a GPU, in a CPU slot or behind chipset hops."""
    miss, link, hits = 650 + 570 * min(hops, 1) + 350 * max(hops - 1, 0), (6.6 if hops else 25), (25 if hops else 2700)
    result = minimal(label=label, hops=hops, benchmarks=[
        entry("gpu-host-latency", miss, points=cache_curve(30.6, 196, miss)),
        entry("gpu-vram-latency", 350, points=cache_curve(30.6, 156, 350)),
        entry("cpu-vram-latency", miss * 0.9, points=sweep(4 * KIB, 64 * MIB, lambda size: miss * 0.9 + size / 300000)),
        entry("cpu-host-latency", 82, points=cache_curve(1.1, 11, 82)),
        entry("gpu-host-bandwidth", hits, "GB/s", cache_curve(hits, min(hits, 900), link)),
        entry("gpu-vram-bandwidth", 3160, "GB/s", cache_curve(3160, 1100, 420)),
        transfer("upload-dma", link, 100 * KIB), transfer("upload-cpu", min(link, 9.2), 1500),
        transfer("download-dma", link * 0.9, 100 * KIB),
        entry("loaded-latency", miss * 1.12, points=[point(miss * factor, 0.02, load_gb_per_s=link * share) for
                                                     share, factor in ((0, 1), (.4, 1.12), (.76, 1.3), (1, 2.6))]),
        events("tail-latency", miss, 1.37), events("doorbell", miss * 1.25, 1),
        entry("soak", link, "GB/s", [point(link * (1 - time % 3 / 100), time_s=time) for time in range(0, 60, 5)],
              data_errors=0),
        {"name": "duplex-dma", "status": "skipped", "reason": "there is only one queue"},
    ])
    result["time"] = "2026-01-01T10:00:00Z"
    result["platform"].update(board="Example X670E", bios="F1", cpu="Example CPU", os="Debian 12")
    width = GEN4_X4 if hops else GEN4_X16
    bridges = [{"address": f"0000:{10 + index:02x}:00.0", "id": "1022:43f4"} for index in range(2 * hops)]
    result["slot"].update(route=["CPU", *["PROM21"] * hops, "GPU"],
                          path=[*bridges, {"address": result["device"]["address"], "id": "10de:0001"}],
                          link={"load": width, "best": width, "narrowest": width, "card_max": GEN4_X16})
    return result


def net(peer_gbit_per_s=9.0, direction="client-to-server"):
    benchmarks = []
    for path, peak, trip in (("loopback", 30, 15000), ("peer-1", peer_gbit_per_s, 24000), ("peer-2", 0.94, 90000)):
        where = {"path": path, "direction": direction}
        for name, cpu in (("net-stream", 1), ("net-raw", 0.6)):
            points = sweep(512, 64 * KIB, lambda size: peak * size / (size + peak * 100), 0.03, lambda size: {"net": {
                "sender_cpu_us_per_kib": cpu * (6 / peak + 900 / size), "header_percent_measured": 4.4,
                "receiver_cpu_us_per_kib": cpu * (5 / peak + 300 / size)}})
            benchmarks.append({**entry(name, 1, "Gbit/s", points, **where), "headline": points[5]})
        benchmarks.append(entry("net-round-trip", trip, **where,
                                points=sweep(512, 64 * KIB, lambda size: trip + 16 * size / peak)))
    return {**minimal(), "device": None, "slot": None, "benchmarks": benchmarks}


def fleet(machines, gpus, seed=1):
    """A result for each GPU. Positions differ from each other by far more than like GPUs do."""
    noise = random.Random(seed)
    return [minimal(0, f"gpu{gpu}", machine=f"node-{machine:03}", address=f"0000:{gpu}1:00.0", benchmarks=[
        entry("gpu-host-latency", (1200 + 200 * (gpu // 4)) * noise.gauss(1, 0.02)),
        entry("upload-dma", (50 if gpu else 25) * noise.gauss(1, 0.04), "GB/s"),
    ]) for machine in range(machines) for gpu in range(gpus)]


def save(path, result):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(result), encoding="utf-8")
    return path


def save_all(folder, results):
    return [save(folder / f"{index:04}.json", result) for index, result in enumerate(results)]
