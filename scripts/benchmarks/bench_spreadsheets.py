"""A large runs table, to a spreadsheet and back."""
import json
from collections.abc import Iterator

from harness import Bench, Figure, seconds_and_megabytes

ROWS = 50_000


def figures(bench: Bench) -> Iterator[Figure]:
    with open(bench.folder / "results.jsonl", "w", encoding="utf-8") as results:
        for i in range(ROWS):
            record = {"format": 1, "id": f"r{i}", "batch": f"b{i // 5}", "run": 1 + i % 5, "label": "box",
                      "workload": "make", "quality": {"cycles": {"scope": "user"}, "instructions": {"scope": "user"}},
                      "metrics": {"wall_s": 1 + i / 1000, "cycles": 10**9 + i, "instructions": 2 * 10**9 + i}}
            print(json.dumps(record), file=results)
    for name, arguments in (("writing CSV", ["table", "runs", "-o", "runs.csv"]),
                            ("writing xlsx", ["table", "runs", "-o", "runs.xlsx"]),
                            ("reading that CSV back", ["list", "runs.csv"])):
        seconds, megabytes = seconds_and_megabytes([bench.program, *arguments], bench.folder)
        yield Figure(f"{ROWS:,} runs, {name}", seconds, "s", detail=f"{megabytes:.0f} MB")
