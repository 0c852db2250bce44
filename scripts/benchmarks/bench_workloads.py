"""The built-in workloads against the tools that they stand in for. Faster is as wrong as slower."""
import json
import os
import re
import subprocess
from collections.abc import Iterator, Sequence

from harness import Bench, Command, Figure, in_turns, paired_ratio, seconds_and_megabytes, wall_seconds

FILE_SIZE = "256M"
ASYNC_OPTIONS = ["--file-io-mode=async", "--file-extra-flags=direct", "--file-rw-ratio=1", "--file-fsync-freq=0"]


def start(bench: Bench, command: Command) -> "subprocess.Popen[str]":
    return subprocess.Popen(command, cwd=bench.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.DEVNULL, text=True)


def output_of(process: "subprocess.Popen[str]") -> str:
    output = process.communicate()[0]
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return output


def bench_line(bench: Bench, workload: str, seconds: int) -> Command:
    return [bench.program, "bench", "--results", "-", "--seconds", str(seconds), "--size", FILE_SIZE, workload]


def metric_of(process: "subprocess.Popen[str]", metric: str) -> float:
    return float(json.loads(output_of(process))["metrics"][metric])


def sum_of(pattern: str, output: str) -> float:
    numbers = re.findall(pattern, output, re.MULTILINE)
    if not numbers:
        raise ValueError(f"no {pattern} in:\n{output}")
    return sum(map(float, numbers))


def agreement(name: str, ours: Sequence[float], theirs: Sequence[float], tolerance: float) -> Figure:
    ratio, detail = paired_ratio(ours, theirs)
    return Figure(name, ratio, "times", at_least=1 - tolerance, at_most=1 + tolerance, detail=detail)


def speed(bench: Bench, cipher: str, size: int) -> Figure:
    """Both rates are over user time, so at the same time on one CPU they meet the same clock speed and neighbours."""
    pinned = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    ours, theirs = [], []
    for _ in range(3):
        peer = start(bench, [*pinned, "openssl", "speed", "-mr", "-seconds", "2", "-bytes", str(size), "-evp", cipher])
        ours.append(metric_of(start(bench, [*pinned, *bench_line(bench, f"speed/{cipher}/{size}", 2)]), "bytes_per_s"))
        theirs.append(sum_of(r"^\+F:.*:([\d.]+)$", output_of(peer)))
    return agreement(f"speed/{cipher}/{size} against openssl speed", ours, theirs, 0.03)


def cpu(bench: Bench, threads: int) -> Figure:
    peer = ["sysbench", "cpu", "--cpu-max-prime=20000", "--time=1", f"--threads={threads}", "run"]
    ours, theirs = in_turns([
        lambda: metric_of(start(bench, bench_line(bench, f"cpu/{threads}", 1)), "ops_per_s"),
        lambda: sum_of(r"events per second: +([\d.]+)", output_of(start(bench, peer))),
    ], rounds=21)
    return agreement(f"cpu/{threads} against sysbench", ours, theirs, 0.03)


def fileio(bench: Bench, mode: str, files: int, options: Sequence[str]) -> Figure:
    peer = ["sysbench", "fileio", f"--file-total-size={FILE_SIZE}", f"--file-num={files}"]

    def sysbench() -> float:
        """On fresh files, as ours are."""
        wall_seconds([*peer, "prepare"], bench.folder)
        output = output_of(start(bench, [*peer, "--file-test-mode=rndrw", "--time=2", *options, "run"]))
        wall_seconds([*peer, "cleanup"], bench.folder)
        return sum_of(r"(?:reads|writes)/s: +([\d.]+)", output)

    ours, theirs = in_turns(
        [lambda: metric_of(start(bench, bench_line(bench, f"fileio/{mode}", 2)), "ops_per_s"), sysbench], rounds=7)
    return agreement(f"fileio/{mode} against sysbench", ours, theirs, 0.10)


def figures(bench: Bench) -> Iterator[Figure]:
    for cipher in "aes-128-cbc", "chacha20":
        for size in 16, 16384:
            yield speed(bench, cipher, size)
    for threads in 1, 4:
        yield cpu(bench, threads)
    yield fileio(bench, "sync", 128, [])
    yield fileio(bench, "async", 1, ASYNC_OPTIONS)
    seconds, megabytes = seconds_and_megabytes([bench.program, "bench"], bench.folder)
    yield Figure("a bare bench: time", seconds, "s")
    yield Figure("a bare bench: memory", megabytes, "MB", at_most=300)
