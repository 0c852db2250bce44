"""The shipped results. The expected figures are the sources', which docs/published.md credits."""
import collections
import re
import shutil

import pytest

BUILDS = [
    "Intel || Xeon E5-2620 v3 || amd64 || 2014/3 || 4,618,619,075,708 || 6,384,841,530,256 || 0.72 || 277.179347490",
    "Intel || i9-9900K (in KVM) || amd64 || 2018/4 || 4,448,729,708,491 || 6,838,600,240,070 || 0.65 || 174.346811364",
    "AMD || Ryzen 7 5800X || amd64 || 2020/4 || 4,384,063,783,832 || 5,229,554,881,150 || 0.84 || 116.030434890",
    "BCM || 2711B0 Cortex-A72 || arm64 || 2015/2 || 5,002,859,357,663 || 10,670,903,671,410 || 0.47 || 1920.615051800",
]


@pytest.fixture
def runs(buildgauge):
    found = collections.defaultdict(list)
    for row in buildgauge.rows("table", "runs", "--published"):
        found[row["label"], row["workload"].split()[0]].append(row)
    return found


def test_the_builds_come_back_cell_for_cell(buildgauge):
    lines = buildgauge("table", "build", "--published", "-f", "mediawiki").stdout.splitlines()
    assert [line[2:] for line in lines if line.startswith("| ")] == BUILDS
    assert [list(row.values()) for row in buildgauge.rows("table", "build", "--published")] == [
        row.replace(",", "").split(" || ") for row in BUILDS]


def test_every_source_is_there_and_nothing_is_saved(buildgauge, runs):
    kinds = collections.Counter(row["workload"].split("/")[0].split()[0] for rows in runs.values() for row in rows)
    assert kinds == {"pbs": 60, "cargo": 4, "cpu": 58, "fileio": 29, "m4-build": 8, "m4-clean-build": 8, "speed": 48,
                     "filters": 24}
    assert all(row["source"] == "published" and (row["wall_s"] or row["bytes_per_s"])
               for rows in runs.values() for row in rows)
    assert not buildgauge.results.exists()


def test_units_and_qualities(runs):
    assert runs["pgbackrest", "filters/lz4-1/262144"][0]["bytes_per_s"] == "656000000"
    assert runs["xen-dom0", "speed/chacha20/16"][0]["bytes_per_s"] == "203695150"
    assert [row["wall_s"] for row in runs["xen-domu", "m4-build"]] == ["209.73", "210.4"]
    assert [runs["xen-pvh", "m4-clean-build"][0][key] for key in ("hypervisor", "xen_mode")] == ["Xen", "PVH"]
    assert runs["hetzner-cpx11", "cpu/1"][0]["ops_per_s"] == "500"
    assert runs["hetzner-ccx12", "fileio/sync"][0]["ops_per_s"] == "6852.15"
    assert "instructions: scaled 2.18%" in runs["ryzen-7-5800x", "cargo"][0]["quality"]
    assert "branches: unsupported" in runs["raspberry-pi-4", "cargo"][0]["quality"]


def test_ids_never_change(runs):
    assert runs["raspberry-pi-4", "cargo"][0]["id"] == "ra88d4f3a72b41d25"


def test_sums_and_scores_are_derived(buildgauge):
    rows = {row["CPU Model"]: row for row in buildgauge.rows("table", "pbs", "--published")}
    assert len(rows) == 12 and "i9-9900K" in rows
    assert list(rows["Xeon E5-2620 v3"].values())[4:] == [
        "85", "7.08", "407.06", "406.54", "890.03", "280.57", "1870.60", "3854.80", "544.21"]
    assert [rows[model]["Efficiency Score"] for model in ("i9-10900X", "i3-1220P")] == ["563.54", "1312.78"]


def test_published_rows_are_told_from_the_users(buildgauge):
    buildgauge.save({"wall_s": 1})
    assert "Source" not in buildgauge("table", "build").stdout
    done = buildgauge("table", "build", "--published")
    assert [re.split("  +", line.strip())[-1] for line in done.stdout.splitlines()] == [
        "Source", "yours: box", *["published"] * 4]
    assert "different workloads" in done.stderr


def test_a_damaged_data_file_is_named(buildgauge):
    shutil.copy(buildgauge.program, buildgauge.folder)
    shutil.copytree(buildgauge.source / "data", buildgauge.folder / "buildgauge-data", copy_function=shutil.copyfile)
    (buildgauge.folder / "buildgauge-data" / "servers.csv").write_text('label\n"torn')
    buildgauge.program = buildgauge.folder / "buildgauge"
    assert "servers.csv is damaged" in buildgauge("list", "--published", status=2).stderr


@pytest.mark.parametrize("table", ["pbs", "server", "speed", "filters"])
def test_text_says_published_in_the_row(buildgauge, table):
    header, *rows = buildgauge("table", table, "--published").stdout.splitlines()
    assert header.split()[-1] == "Source"
    assert rows and all(row.split()[-1] == "published" for row in rows)
