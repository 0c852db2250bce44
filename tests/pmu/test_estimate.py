"""`run --estimate` against counters."""
import pytest

# busybox's shell is static and has no symbols, so valgrind could not follow it.
COMMAND = "known_length fork-exec 10"


@pytest.fixture
def estimated(pmu):
    done = pmu(f"command -v valgrind || exit 77; buildgauge run --estimate -e instructions:u,cycles:u -- {COMMAND}",
               status=None)
    if done.returncode == 77:
        pytest.skip("there is no valgrind on that machine")
    assert done.returncode == 0, done.stderr
    return done


def test_the_estimate_meets_the_count_and_takes_its_place(pmu, estimated):
    counted, amended = estimated.records
    assert amended["metrics"]["instructions"] == pytest.approx(counted["metrics"]["instructions:u"], rel=0.005)
    assert amended["metrics"]["instructions:u"] == counted["metrics"]["instructions:u"]
    assert amended["quality"]["instructions"]["state"] == amended["quality"]["cycles"]["state"] == "estimated"
    assert "counters work" in estimated.stderr and "of branches" not in estimated.stderr
    if pmu.emulated:
        # An add takes 2 ns there, and so do the two instructions that close a round of a hundred.
        assert amended["metrics"]["cycles"] / amended["metrics"]["user_s"] == pytest.approx(0.5e9 / 1.02, rel=0.01)
