"""The counts of single steps, on programs whose length is known."""
import pytest

PARALLEL = "sh -c 'loop10 & loop20 & loop30 & wait'"


def at_level(level):
    return f"echo {level} >/proc/sys/kernel/perf_event_paranoid\n"


def counts(record, event):
    return {step["name"]: step["metrics"].get(event) for step in record["steps"]}


def assert_loops(record, event):
    for millions in (10, 20, 30):
        assert counts(record, event)[f"loop{millions}"] == pytest.approx(millions * 1e6, rel=0.001)
    assert sum(counts(record, event).values()) == record["metrics"][event]


def test_parallel_children_each_read_their_own_length(pmu):
    assert_loops(pmu(f"buildgauge profile -e instructions:u -- {PARALLEL}").records[0], "instructions:u")


def test_so_they_do_unprivileged_and_the_total_agrees_with_run(guest):
    done = guest(at_level(2) + f"as-user buildgauge profile -- {PARALLEL}\nas-user buildgauge run -- {PARALLEL}")
    profiled, counted = done.records
    assert_loops(profiled, "instructions")
    assert profiled["metrics"]["instructions"] == pytest.approx(counted["metrics"]["instructions"], rel=0.001)
    assert counts(profiled, "cycles")["loop20"] == pytest.approx(40e6, rel=0.001)
    assert {step["quality"]["instructions"]["scope"] for step in profiled["steps"]} == {"user"}
    assert "counts are user-only" in done.stderr and "0.50" in done.stderr


def test_with_perf_event_denied_times_and_memory_remain(guest):
    (record,) = guest(at_level(3) + f"as-user buildgauge profile -- {PARALLEL}").records
    assert record["quality"]["instructions"]["state"] == "denied" and not any(counts(record, "instructions").values())
    longest = next(step["metrics"] for step in record["steps"] if step["name"] == "loop30")
    assert longest["user_s"] + longest["sys_s"] == pytest.approx(0.06, rel=0.2) and longest["max_rss_bytes"] > 0


def test_a_program_that_cannot_be_read_is_not_taken_for_free(guest):
    (record,) = guest(at_level(2) + 'cp "$(which loop30)" sealed; chmod 111 sealed\n'
                      "as-user buildgauge profile -c 'loop10; ./sealed; true'").records
    assert counts(record, "instructions")["sealed"] is None and record["metrics"]["instructions"] is None
    assert "partial" in [warning["code"] for warning in record["warnings"]]


def test_steps_are_compared_by_instructions(guest):
    done = guest("buildgauge profile -p true -l old -l new -c 'loop10; loop20; true' -c 'loop10; loop20; loop20; true'")
    changed = done.stderr.split("Steps that changed, by instructions")[1]
    assert "loop20" in changed and "loop10" not in changed
