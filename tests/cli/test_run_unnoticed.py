"""The command cannot tell that it is wrapped."""
import os
import signal
import subprocess

import pytest


def both_ways(buildgauge, command, **options):
    options = dict(cwd=buildgauge.folder, env=buildgauge.env, stdin=subprocess.DEVNULL, **options)
    alone = subprocess.run(command, capture_output=True, text=True, check=True, **options)
    return alone.stdout, buildgauge("--csv", "b.csv", "--", *command, **options).stdout


def test_the_environment_is_the_same(buildgauge):
    buildgauge.env.update(PREFIX="/opt", LC_ALL="xx_XX")
    alone, wrapped = both_ways(buildgauge, ["env"])
    assert alone == wrapped


def test_the_descriptors_are_the_same(buildgauge):
    with open(os.devnull) as extra:
        alone, wrapped = both_ways(buildgauge, ["ls", "/proc/self/fd"], pass_fds=[extra.fileno()])
        assert alone == wrapped and str(extra.fileno()) in wrapped.split()


def test_closed_streams_stay_closed_and_nothing_lands_in_the_results(buildgauge):
    def close_streams():
        os.close(0)
        os.close(2)

    buildgauge("-c", "test ! -e /proc/$$/fd/0 && test ! -e /proc/$$/fd/2", preexec_fn=close_streams)
    assert len(buildgauge.records()) == 1


@pytest.mark.parametrize("action", [signal.SIG_IGN, signal.SIG_DFL], ids=["ignored", "default"])
def test_signal_dispositions_and_mask_are_the_same(buildgauge, action):
    def set_signals():
        for name in ("INT", "TERM", "HUP", "QUIT", "PIPE", "CHLD", "XFSZ", "CONT"):
            signal.signal(getattr(signal, f"SIG{name}"), action)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGCHLD])

    alone, wrapped = both_ways(buildgauge, ["grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"], preexec_fn=set_signals)
    assert alone == wrapped


def test_standard_input_reaches_it(buildgauge):
    assert buildgauge("--", "cat", input="typed\n").stdout == "typed\n"


def test_it_reads_the_terminal(buildgauge):
    shown, status = buildgauge.on_terminal("-c", "test -t 1 && echo ready && read word </dev/tty && echo got $word",
                                           typed=("ready", "this\n"))
    assert status == 0 and "got this" in shown


def test_makes_jobserver_reaches_it(buildgauge):
    (buildgauge.folder / "Makefile").write_text(
        f"all:\n\t+'{buildgauge.program}' -- $(MAKE) a b\n"
        "a b:\n\ttouch $@; timeout 60 sh -c 'until test -e a -a -e b; do sleep 0.05; done'\n")
    done = subprocess.run(["make", "-j2"], cwd=buildgauge.folder, env=buildgauge.env, capture_output=True, text=True)
    assert done.returncode == 0 and "jobserver" not in done.stderr


def test_its_options_are_its_own(buildgauge):
    assert buildgauge("run", "-r", 1, "echo", "-r", "5", "--", "--help").stdout == "-r 5 -- --help\n"


@pytest.mark.parametrize("command, status", [
    (["sh", "-c", "exit 3"], 3), (["sh", "-c", "kill -KILL $$"], 137), (["/dev/null"], 126), (["no-such-program"], 127)])
def test_the_exit_status_is_its_own(buildgauge, command, status):
    done = buildgauge("--", *command, status=status)
    assert buildgauge.records()[0]["exit"] == status
    assert "wall time" not in done.stderr
