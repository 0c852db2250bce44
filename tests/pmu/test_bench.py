"""The counters of a built-in kernel cover its timed loop, all of it, and nothing else."""
import pytest


def per(record, unit):
    return record["metrics"]["instructions:u"] / record["metrics"][unit]


def test_twice_the_passes_count_twice_the_instructions(pmu):
    done = pmu("for size in 1M 2M; do buildgauge bench -e instructions:u --full --size $size filters/md5/256k; done")
    once, twice = (record["metrics"] for record in done.records)
    assert twice["bytes"] == 2 * once["bytes"]
    assert twice["instructions:u"] / once["instructions:u"] == pytest.approx(2, rel=0.002)
    assert "IPC 256 KiB" in done.stdout and "cycles/B 256 KiB" in done.stdout


def test_setting_up_is_not_counted(pmu):
    done = pmu("for size in 1M 32M; do buildgauge bench -e instructions:u --seconds 0.02 --size $size filters/md5/256k;"
               " done")
    small, large = done.records
    assert per(large, "bytes") == pytest.approx(per(small, "bytes"), rel=0.005)


def test_all_threads_are_counted(pmu):
    one, four = pmu("buildgauge bench -e instructions:u --seconds 0.2 cpu").records
    assert per(one, "ops") > 1e6
    assert per(four, "ops") == pytest.approx(per(one, "ops"), rel=0.005)


def test_the_other_process_of_a_switch_is_counted(guest):
    [record] = guest("buildgauge bench --seconds 0.1 os/context-switch").records
    metrics = record["metrics"]
    # The two share one CPU, and the guest's cycle is a nanosecond.
    assert metrics["cycles"] == pytest.approx(metrics["wall_s"] * 1e9, rel=0.2)


def test_runs_have_ipc_and_cycles_a_byte(guest):
    done = guest("buildgauge bench --seconds 0.02 pbs/sha256 >&2; buildgauge table runs -f csv")
    row = dict(zip(*(line.split(",") for line in done.stdout.splitlines()[:2])))
    metrics = done.records[0]["metrics"]
    assert float(row["ipc"]) == pytest.approx(0.5, rel=0.001)
    assert float(row["cycles_per_byte"]) == pytest.approx(metrics["cycles"] / metrics["bytes"])
