"""The report of a large profile, and of a large results file: the page's size, and the time and memory to write it."""
import json
import random
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Figure, seconds_and_megabytes

Record = dict[str, object]


def metrics(seconds: float) -> dict[str, float]:
    return {"wall_s": seconds, "user_s": 0.9 * seconds, "sys_s": 0.1 * seconds, "max_rss_bytes": 50 << 20,
            "instructions": round(4e9 * seconds), "cycles": round(3e9 * seconds)}


def record(number: int, seconds: float) -> Record:
    """Ten runs make a batch; the batches go round 30 labels and 7 workloads."""
    batch = number // 10
    return {"format": 1, "id": str(number), "batch": str(batch), "run": 1 + number % 10, "source": "measured",
            "label": f"host{batch % 30}", "workload": f"make part{batch % 7}", "exit": 0, "metrics": metrics(seconds)}


def profile(step_count: int) -> Iterator[Record]:
    chance, ends = random.Random(1), [0.0] * 16
    steps: list[Record] = []
    for number in range(1, step_count):
        lane, seconds = ends.index(min(ends)), chance.uniform(0.1, 2)
        steps.append({"kind": "compile", "name": f"drivers/part{number // 50}/file{number}.c", "parent": 0,
                      "start_s": ends[lane], "exit": 0, "metrics": metrics(seconds)})
        ends[lane] += seconds + 0.001
    make: Record = {"kind": "other", "name": "make", "parent": None, "start_s": 0, "exit": 0,
                    "metrics": {**metrics(0), "wall_s": max(ends)}}
    yield {**record(0, max(ends)), "steps": [make, *steps]}


def runs(count: int) -> Iterator[Record]:
    chance = random.Random(1)
    return (record(number, chance.uniform(100, 104)) for number in range(count))


def figures(bench: Bench) -> Iterator[Figure]:
    source, page = Path(bench.folder, "input.jsonl"), Path(bench.folder, "report.html")
    for name, records in (("20,000 steps", profile(20_000)), ("200,000 steps", profile(200_000)),
                          ("100,000 runs", runs(100_000))):
        with source.open("w") as lines:
            lines.writelines(json.dumps(each) + "\n" for each in records)
        seconds, megabytes = seconds_and_megabytes([bench.program, "report", source, "-o", page], bench.folder)
        yield Figure(f"the page of {name}", page.stat().st_size / 1e6, "MB", at_most=5,
                     detail=f"written in {seconds:.2f} s and {megabytes:.0f} MB of memory")
