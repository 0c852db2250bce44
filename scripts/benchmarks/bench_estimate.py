"""How good `run --estimate` is: on programs whose answers are known, on real builds, and against a real PMU."""
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Command, Figure, cpu_count

C_SOURCES = ("alloc", "hash", "lines", "map", "nearest", "text")
MAKEFILE = f"""CFLAGS = -O2 -D_GNU_SOURCE -I.
libbase.a: {" ".join(f"base/{name}.o" for name in C_SOURCES)}
\tar rcs $@ $^
clean:
\trm -f libbase.a base/*.o
"""
CRATE = {
    "Cargo.toml": '[package]\nname = "words"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n',
    "src/main.rs": """fn main() {
    let mut counts = std::collections::BTreeMap::new();
    for word in std::env::args() {
        *counts.entry(word).or_insert(0) += 1;
    }
    println!("{counts:?}");
}
""",
}

Metrics = dict[str, float]


@dataclass(frozen=True)
class Estimate:
    counted: list[Metrics]  # of each timed run, as first saved
    estimated: list[Metrics]
    forecast_s: float
    pass_s: float


def forecast_seconds(words: str) -> float:
    return sum(int(count) * {"h": 3600, "min": 60, "s": 1}[unit] for count, unit in re.findall(r"(\d+) (\w+)", words))


def estimate(bench: Bench, folder: Path, arguments: Command) -> Estimate:
    results = bench.folder / "estimate.jsonl"
    results.unlink(missing_ok=True)
    # The user-only counts are what an estimate should match, where there is a PMU.
    command: Command = [bench.program, "run", "--estimate", "-q", "--results", results, "-e",
                        "instructions:u,cycles:u,branches:u", *arguments]
    messages, forecast_s, announced = [], 0.0, 0.0
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr or ():
            messages.append(line)
            if found := re.search(r"should take about (.*)", line):
                forecast_s, announced = forecast_seconds(found[1]), time.perf_counter()
    pass_s = time.perf_counter() - announced
    if process.returncode:
        raise RuntimeError("".join(messages))
    records = [json.loads(line) for line in results.read_text().splitlines()]
    return Estimate(counted=[record["metrics"] for record in records if not record.get("rev")],
                    estimated=[record["metrics"] for record in records if record.get("rev")],
                    forecast_s=forecast_s, pass_s=pass_s)


def known_answers(bench: Bench) -> Iterator[Figure]:
    program = bench.folder / "known_length"
    subprocess.run(["cc", "-O1", "-D_GNU_SOURCE", "-pthread", "-o", program,
                    bench.source / "tests/pmu/programs/known_length.c"], check=True)
    for way in ("fork", "fork-exec"):
        counted = estimate(bench, bench.folder, ["--", program, way, "100"]).estimated[0]["instructions"]
        yield Figure(f"instructions through {way}, error", 100 * (counted / 700e6 - 1), "%", at_least=-2, at_most=2)
    # Of each hundred instructions, the two that close the loop run beside the chain.
    for way, millions, latency in (("adds", "2000", 1), ("multiplies", "700", 3)):
        runs = estimate(bench, bench.folder, ["-r", "5", "--", program, way, millions]).estimated
        ipc, known = statistics.median(run["instructions"] / run["cycles"] for run in runs), 100 / (98 * latency)
        yield Figure(f"IPC of a chain of {way}, error", 100 * (ipc / known - 1), "%", at_least=-10, at_most=10,
                     detail=f"{ipc:.3f} for {known:.3f}, at {runs[0]['cycles'] / runs[0]['user_s'] / 1e9:.2f} GHz")


def against_the_pmu(name: str, result: Estimate) -> Iterator[Figure]:
    counted, estimated = result.counted[-1], result.estimated[-1]
    if not counted.get("instructions:u"):
        print(f"  {name}: not held against a count, since no PMU counts here", file=sys.stderr)
    # Branches have no bound: valgrind leaves out direct jumps, calls and returns.
    for metric, bound in (("instructions", 5), ("cycles", 10), ("branches", None)):
        if counted.get(f"{metric}:u"):
            yield Figure(f"{name}, {metric} against the PMU's", 100 * (estimated[metric] / counted[f"{metric}:u"] - 1),
                         "%", at_least=bound and -bound, at_most=bound)


def real_build(bench: Bench, name: str, folder: Path, arguments: Command, agreement: float | None) -> Iterator[Figure]:
    first, second = (estimate(bench, folder, ["-w", "1", *arguments]) for _ in range(2))
    counts = [result.estimated[0]["instructions"] for result in (first, second)]
    yield Figure(f"{name}, difference of two passes", 100 * abs(counts[1] / counts[0] - 1), "%", at_most=agreement,
                 detail=f"{counts[0]:,.0f} and {counts[1]:,.0f} instructions")
    yield Figure(f"{name}, time of the pass", second.pass_s / second.counted[0]["wall_s"], "times a run's")
    yield Figure(f"{name}, real over predicted time", second.pass_s / second.forecast_s, at_least=1 / 3, at_most=3,
                 detail=f"{second.pass_s:.0f} s for {second.forecast_s:.0f} s")
    yield from against_the_pmu(name, second)


def c_build(bench: Bench) -> Iterator[Figure]:
    folder = bench.folder / "c"
    shutil.copytree(bench.source / "src/base", folder / "base", copy_function=shutil.copyfile)
    (folder / "base").chmod(0o700)
    (folder / "Makefile").write_text(MAKEFILE)
    yield from real_build(bench, "C build", folder, ["-p", "make clean", "--", "make", f"-j{cpu_count()}"], 0.1)


def cargo_build(bench: Bench) -> Iterator[Figure]:
    if not shutil.which("cargo"):
        print("  cargo build: left out, since cargo is not installed", file=sys.stderr)
        return
    folder = bench.folder / "crate"
    (folder / "src").mkdir(parents=True)
    for name, content in CRATE.items():
        (folder / name).write_text(content)
    build: Command = ["-p", "rm -rf target", "--", "cargo", "build", "--offline", "--target-dir", "target"]
    yield from real_build(bench, "cargo build", folder, build, None)


def figures(bench: Bench) -> Iterator[Figure]:
    yield from known_answers(bench)
    yield from c_build(bench)
    yield from cargo_build(bench)
