"""buildgauge-fleet, against real sshd servers on loopback."""
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Fleet:
    """Each host is an sshd with a folder of its own as working folder, TMPDIR and first place on the PATH."""

    def __init__(self, buildgauge):
        self.buildgauge, self.folder, self.servers, self.ports = buildgauge, buildgauge.folder, [], {}
        self.env = {**buildgauge.env, "BUILDGAUGE": str(buildgauge.program), "XDG_STATE_HOME": str(self.folder)}
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / "key"], check=True)
        for name in ("alpha", "beta", "gamma"):
            self.ports[name] = free_port()
            (self.folder / name).mkdir()
        (self.folder / "ssh_config").write_text(
            "".join(f"Host {name}\n Port {port}\n" for name, port in self.ports.items()) +
            f"Host *\n HostName 127.0.0.1\n Port {free_port()}\n IdentityFile {self.folder}/key\n IdentitiesOnly yes\n"
            " IdentityAgent none\n StrictHostKeyChecking no\n UserKnownHostsFile /dev/null\n LogLevel error\n")

    def start(self, name, installed=True):
        home = self.folder / name
        if installed:
            (home / "buildgauge").symlink_to(self.buildgauge.program)
        (home / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.ports[name]}\nHostKey {self.folder}/key\nPidFile none\nStrictModes no\n"
            f"AuthorizedKeysFile {self.folder}/key.pub\nPasswordAuthentication no\nUsePAM no\nSetEnv HOME={home}\n"
            f"ForceCommand cd {home}; echo Welcome; HOME={home} TMPDIR={home} PATH={home}:/usr/bin:/bin "
            'exec sh -c "$SSH_ORIGINAL_COMMAND"\n')
        server = subprocess.Popen(["/usr/sbin/sshd", "-D", "-e", "-f", home / "sshd_config"], stderr=subprocess.PIPE, text=True,
                                  preexec_fn=lambda: [signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGQUIT)])
        self.servers.append(server)
        assert "listening" in server.stderr.readline()

    def command(self, hosts, *arguments):
        (self.folder / "hosts").write_bytes(hosts.encode())
        return [self.buildgauge.source / "scripts/buildgauge-fleet", "-F", "ssh_config", "--hosts", "hosts", *arguments]

    def __call__(self, hosts, *arguments, status=0):
        done = subprocess.run(self.command(hosts, *arguments), cwd=self.folder, env=self.env, capture_output=True,
                              text=True, timeout=200)
        assert done.returncode == status, done.stderr
        return done.stderr

    def labels(self):
        return sorted(record["label"] for record in self.buildgauge.records())


@pytest.fixture
def fleet(buildgauge):
    if not (os.path.exists("/usr/sbin/sshd") and shutil.which("parallel")):
        pytest.skip("needs the packages openssh-server and parallel")
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    hosts = Fleet(buildgauge)
    yield hosts
    for server in hosts.servers:
        server.kill()
        server.communicate()


def test_the_server_table_comes_out_whole(fleet):
    fleet.start("alpha")
    fleet.start("beta")
    hosts = "\ufeff# ours\r\nalpha  label=Small one price=$150/y disk=80G SSD\r\n\r\n\tbeta Disk=\"1T a=b\" # spare\r\n"
    fleet(hosts, "--", "bench", "cpu", "--seconds", "0.1")
    rows = fleet.buildgauge.rows("table", "server")
    assert [(row["Server"], row["Price*"], row["Disk"]) for row in rows] == [
        ("Small one", "$150/y", "80G SSD"), ("beta", "", "1T a=b")]
    assert all(float(row["CPU (4 threads) s"]) > 0 for row in rows)


def test_a_hosts_file_as_people_type_it(fleet):
    fleet.start("alpha")
    fleet("# ours\ralpha label=a, price=$5; disk=x #spare\ralpha label='b #2',\u00a0price=1,5\r", "--", "--", "true")
    assert [(r["label"], r["machine"]["price"], r["machine"].get("disk")) for r in fleet.buildgauge.records()] == [
        ("a", "$5", "x"), ("b #2", "1,5", None)]


def test_the_command_on_a_host_does_not_ignore_ctrl_c(fleet):
    fleet.start("alpha")
    fleet("alpha", "--", "-c", "grep SigIgn /proc/self/status >ignored")
    assert int((fleet.folder / "alpha/ignored").read_text().split()[1], 16) & 0b110 == 0


def test_output_that_is_no_record_is_not_imported(fleet):
    fleet.start("alpha")
    assert "alpha: it gave no record" in fleet("alpha", "--", "bench", "--list", status=2)


def test_variants_are_labelled_under_their_host(fleet):
    fleet.start("alpha")
    fleet("alpha", "--", "run", "-l", "one", "-c", "true", "-c", ":")
    assert fleet.labels() == ["alpha/:", "alpha/one"]


def test_arguments_arrive_unchanged(fleet):
    fleet.start("alpha")
    words = ["", "two  words", "it's", '"$HOME" `id` $(id)', "a\nb\n", "{} {.} {=1=}", ":::", "\\ & ; ! * é", "--", "-j"]
    fleet("alpha", "--", "--", sys.executable, "-c", "import json, sys; json.dump(sys.argv[1:], open('got', 'w'))", *words)
    assert json.loads((fleet.folder / "alpha/got").read_text()) == words


def test_failed_hosts_are_named_and_resumed(fleet):
    fleet.start("alpha")
    fleet.start("beta", installed=False)
    said = fleet("alpha\nbeta\ngamma\n", "--", "--", "true", status=2)
    assert "buildgauge is not installed" in said and "gamma: it cannot be reached" in said
    assert "missing: beta gamma" in said and fleet.labels() == ["alpha"]
    (fleet.folder / "beta/buildgauge").symlink_to(fleet.buildgauge.program)
    fleet.start("gamma")
    assert "2 of 3 hosts" in fleet("alpha\nbeta\ngamma\n", "--resume", "--", "--", "true")
    assert fleet.labels() == ["alpha", "beta", "gamma"]
    assert "running on 1 of 1" in fleet("alpha", "--resume", "--", "--", "true", "other")
    fleet.buildgauge.results.unlink()
    assert "running on 1 of 1" in fleet("alpha", "--resume", "--", "--", "true")


def test_a_copy_runs_where_nothing_is_installed_and_is_removed(fleet):
    fleet.start("alpha", installed=False)
    fleet("alpha", "--copy", "--", "-c", "cat /proc/$PPID/maps >../maps; env >../env")
    libraries = {line.split()[-1] for line in (fleet.folder / "maps").read_text().splitlines() if ".so" in line}
    assert libraries and all("/buildgauge-fleet." in path for path in libraries)
    assert "LD_" not in (fleet.folder / "env").read_text()
    fleet("alpha", "--copy", "--", "bench", "os", "--seconds", "0.05")
    assert len(fleet.labels()) == 5 and not list((fleet.folder / "alpha").glob("buildgauge*"))


def test_a_copy_is_refused_by_another_architecture(fleet):
    fleet.start("alpha", installed=False)
    (fleet.folder / "alpha/uname").write_text("#!/bin/sh\necho vax\n")
    (fleet.folder / "alpha/uname").chmod(0o755)
    assert "this is vax" in fleet("alpha", "--copy", "--", "--", "true", status=2)


SECOND_RUN_HANGS = ["--", "-r", "2", "-c", "test -e once || exec touch once; echo $$ >pid; exec sleep 600"]


def assert_the_host_is_left_clean(fleet):
    pid = (fleet.folder / "alpha/pid").read_text().strip()
    wait_until(lambda: not os.path.exists(f"/proc/{pid}") and not list((fleet.folder / "alpha").glob("buildgauge-*")))
    assert fleet.labels() == ["alpha"]


def test_a_host_that_hangs_is_stopped_and_its_finished_runs_are_kept(fleet):
    fleet.start("alpha", installed=False)
    assert "alpha: it did not finish within 10 seconds" in fleet("alpha", "--copy", "--timeout", "10", *SECOND_RUN_HANGS, status=2)
    assert_the_host_is_left_clean(fleet)


def test_a_signal_does_the_same(fleet):
    fleet.start("alpha")
    running = subprocess.Popen(fleet.command("alpha", *SECOND_RUN_HANGS), cwd=fleet.folder, env=fleet.env,
                               stderr=subprocess.PIPE, text=True)
    wait_until((fleet.folder / "alpha/pid").exists)
    time.sleep(0.5)
    running.terminate()
    assert "alpha: it was interrupted" in running.communicate(timeout=60)[1]
    assert running.returncode == -signal.SIGTERM
    assert_the_host_is_left_clean(fleet)


def test_hosts_run_at_once_or_in_turn(fleet):
    fleet.start("alpha")
    fleet.start("beta")
    fleet("alpha\nbeta", "--timeout", "60", "--", "-c", "touch here; until test -e ../alpha/here -a -e ../beta/here; do sleep 0.1; done")
    fleet("alpha\nbeta", "-j", "1", "--", "-c", "mkdir ../lock && sleep 1 && rmdir ../lock")
    assert fleet.labels() == ["alpha", "alpha", "beta", "beta"]


@pytest.mark.parametrize("hosts, arguments, message", [
    ("alpha\nalpha", ["true"], "line 2: the label 'alpha' is taken"),
    ("-oOption=x", ["true"], "not a host's name"),
    ("alpha cost=3", ["true"], "line 1"),
    ("alpha beta", ["true"], "expected KEY=VALUE"),
    ("alpha label=a price: 5", ["true"], "expected KEY=VALUE at 'price: 5'"),
    ("alpha label=a beta label=b", ["true"], "label= is given twice"),
    ("alpha", ["--no-save", "--", "true"], "no record"),
    ("# none", ["true"], "names no host"),
    ("alpha", ["table", "build"], "run, profile or bench"),
])
def test_mistakes_are_refused_before_any_host_starts(fleet, hosts, arguments, message):
    said = fleet(hosts, "--", *arguments, status=2)
    assert message in said and "running on" not in said


@pytest.mark.parametrize("options, message", [
    (["--results", "hosts"], "hosts is not a results file"),
    (["--results", "no/such/folder"], "cannot write no/such/folder"),
    (["-F", "absent"], "cannot read absent"),
])
def test_files_here_are_checked_before_any_host_starts(fleet, options, message):
    said = fleet("alpha", *options, "--", "--", "true", status=2)
    assert message in said and "running on" not in said
