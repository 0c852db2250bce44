"""The tables pbs, server, speed, filters and os, from made-up records."""
import pytest

PBS_HEADER = ("Vendor,CPU Model,Arch,Release Y/Q,mTDP W,W/Cores,SHA256 MiB/s,zstd l1 compr. MiB/s,zstd l1 decompr.,"
              "Chunk Verify MiB/s,AES256GCM MiB/s,Sum MiB/s,Efficiency Score")
RYZEN = {"vendor": "AMD", "model": "Ryzen 7 5800X", "arch": "amd64"}
RYZEN_SPEEDS = {"sha256": 2374.35, "compress": 952.37, "decompress": 1893.54, "verify": 930.41, "aes256-gcm": 4640.62}
PUBLISHED_FILES = {"file_bytes": 10 << 30, "file_count": 128}


def save_pbs(buildgauge, speeds=RYZEN_SPEEDS, **keys):
    for kernel, speed in speeds.items():
        buildgauge.save({"bytes_per_s": speed * 1e6}, workload=f"pbs/{kernel}", **keys)


def markdown_cells(buildgauge, table):
    lines = buildgauge("table", table, "-f", "markdown").stdout.splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[:1] + lines[2:]]


def test_pbs_has_the_published_columns_and_derives_three(buildgauge):
    save_pbs(buildgauge, machine=RYZEN)
    assert buildgauge("table", "pbs", "-f", "csv").stdout.splitlines() == [
        PBS_HEADER, "AMD,Ryzen 7 5800X,amd64,2020/4,142,8.88,2374.35,952.37,1893.54,930.41,4640.62,10791.29,1215.92"]
    assert markdown_cells(buildgauge, "pbs")[0] == PBS_HEADER.split(",")
    assert buildgauge("table", "pbs").stdout.split()[-5:] == ["117%", "127%", "158%", "123%", "127%"]


def test_watts_are_never_divided_by_a_guests_cpus(buildgauge):
    save_pbs(buildgauge, machine={"model": "Unheard-of", "threads": 2, "tdp_w": 200, "hypervisor": "KVM"})
    [row] = buildgauge.rows("table", "pbs")
    assert (row["CPU Model"], row["W/Cores"], row["Efficiency Score"]) == ("Unheard-of (in KVM)", "", "")
    assert "--machine chip_threads=" in buildgauge("table", "pbs").stderr


def test_four_speeds_have_no_sum(buildgauge):
    save_pbs(buildgauge, {k: v for k, v in RYZEN_SPEEDS.items() if k != "verify"}, machine=RYZEN)
    [row] = buildgauge.rows("table", "pbs")
    assert (row["SHA256 MiB/s"], row["Sum MiB/s"], row["Efficiency Score"]) == ("2374.35", "", "")


def test_a_row_takes_the_newest_of_each_workload_and_says_which(buildgauge):
    save_pbs(buildgauge, batch="old", time="2025-01-01T00:00:00Z")
    save_pbs(buildgauge, {"verify": 1000}, batch="new", time="2025-02-02T00:00:00Z")
    [row] = buildgauge.rows("table", "pbs")
    assert (row["SHA256 MiB/s"], row["Chunk Verify MiB/s"]) == ("2374.35", "1000.00")
    assert "pbs/verify (1 run, 2025-02-02, series s" in buildgauge("table", "pbs").stderr


def test_a_row_does_not_mix_two_machines_of_one_name(buildgauge):
    save_pbs(buildgauge, batch="old", time="2025-01-01T00:00:00Z", machine=RYZEN)
    save_pbs(buildgauge, {"verify": 1000}, batch="new", time="2025-02-02T00:00:00Z", machine={"model": "i9-9900K"})
    [row] = buildgauge.rows("table", "pbs")
    assert (row["CPU Model"], row["SHA256 MiB/s"], row["Sum MiB/s"]) == ("i9-9900K", "", "")
    assert "another machine" in buildgauge("table", "pbs").stderr


@pytest.mark.parametrize("change, mixed", [({"threads": 8}, False), ({"xen_mode": "PVH"}, False),
                                           ({"cpu_limit": 1}, True), ({"hypervisor": "xen"}, True)])
def test_a_resized_guest_is_another_machine_and_a_pinned_run_is_not(buildgauge, change, mixed):
    guest = {**RYZEN, "threads": 2, "hypervisor": "Xen", "xen_mode": "PV"}
    buildgauge.save({"ops_per_s": 500}, workload="cpu/4", params={"prime_limit": 20000}, machine=guest)
    buildgauge.save({"ops_per_s": 500}, workload="fileio/sync", batch="later", machine={**guest, **change})
    assert buildgauge.rows("table", "server")[0]["CPU (4 threads) s"] == ("20" if mixed else "")


def test_a_published_label_is_apart_from_the_users(buildgauge):
    save_pbs(buildgauge)
    save_pbs(buildgauge, {"verify": 1000}, batch="theirs", source="published")
    assert [row["Chunk Verify MiB/s"] for row in buildgauge.rows("table", "pbs")] == ["930.41", "1000.00"]
    assert "row 2 is box (published)" in buildgauge("table", "pbs").stderr


def test_server_is_in_words_for_readers_and_in_numbers_for_programs(buildgauge):
    keys = dict(label="vc1-s", source="published",
                machine={"host": "Scaleway VC1-S", "model": "Atom C2750", "disk": "50G SSD", "price": "$4"})
    limit = {"prime_limit": 20000}
    buildgauge.save({"ops_per_s": 10000 / 46, "p95_s": 0.0046}, workload="cpu/1", params=limit, **keys)
    buildgauge.save({"ops_per_s": 10000 / 23, "p95_s": 0.014}, workload="cpu/4", params=limit, **keys)
    buildgauge.save({"ops_per_s": 289, "bytes_per_s": 4.5 * 2**20, "p95_s": 0.00039}, workload="fileio/sync",
                    params=PUBLISHED_FILES, **keys)
    assert markdown_cells(buildgauge, "server") == [
        ["Server", "Price*", "CPU (1 thread)", "CPU (4 threads)", "IO"],
        ["Scaleway VC1-S Atom C2750, 50G SSD", "$4", "46 sec ⚠️ P₉₅ = 4.6ms", "23 sec P₉₅ = 14ms",
         "🚲 289 IO/s, 4.5 Mb/sec P₉₅ = 0.39ms"]]
    assert buildgauge("table", "server", "-f", "csv").stdout.splitlines()[1] == (
        "vc1-s,$4,Atom C2750,50G SSD,46,4.6,23,14,289,4.5,0.39,10")


def test_a_given_percentile_keeps_its_digits_and_a_measured_one_gets_three(buildgauge):
    assert "15 sec P₉₅ = 11.45ms" in buildgauge("table", "server", "--published", "-f", "markdown").stdout
    buildgauge.save({"ops_per_s": 500, "p95_s": 0.0114851835}, workload="cpu/1", params={"prime_limit": 20000})
    assert markdown_cells(buildgauge, "server")[1][2] == "20 sec P₉₅ = 11.5ms"


@pytest.mark.parametrize("events, scaled", [(1000, True), (10000, False)])
def test_a_time_from_fewer_events_is_said_to_be_scaled(buildgauge, events, scaled):
    buildgauge.save({"ops_per_s": 500, "ops": events}, workload="cpu/1", params={"prime_limit": 20000})
    assert ("scaled to 10000 events" in buildgauge("table", "server").stderr) == scaled


@pytest.mark.parametrize("rate, mark", [(17, "🐢"), (110, "🚲"), (500, "🚗"), (2100, "🚤"), (2300, "✈️"), (6239, "🚀")])
def test_io_marks_are_the_published_ones(buildgauge, rate, mark):
    buildgauge.save({"ops_per_s": rate}, workload="fileio/sync", params=PUBLISHED_FILES)
    assert markdown_cells(buildgauge, "server")[1][4] == f"{mark} {rate} IO/s"


@pytest.mark.parametrize("params", [{}, {"file_bytes": 1 << 30}, {"file_bytes": 10 << 30, "file_count": 1}])
def test_other_files_get_no_mark(buildgauge, params):
    buildgauge.save({"ops_per_s": 9000}, workload="fileio/sync", params=params,
                    warnings=[{"code": "cached", "text": "they fit"}])
    assert markdown_cells(buildgauge, "server")[1][4] == "9000 IO/s (cached)"
    assert "no mark" in buildgauge("table", "server").stderr


@pytest.mark.parametrize("params", [{}, {"prime_limit": 10000}])
def test_another_prime_limit_has_no_time(buildgauge, params):
    buildgauge.save({"ops_per_s": 1500, "p95_s": 0.001}, workload="cpu/1", params=params)
    [row] = buildgauge.rows("table", "server")
    assert (row["CPU (1 thread) s"], row["CPU (1 thread) P95 ms"]) == ("", "")
    assert "1500 events a second" in buildgauge("table", "server").stderr


def test_speed_is_in_thousands_and_other_sizes_follow(buildgauge):
    for size, rate in (4096, 3e9), (16, 123456780), (16384, 2e9):
        buildgauge.save({"bytes_per_s": rate}, workload=f"speed/chacha20/{size}")
    assert buildgauge("table", "speed", "-f", "csv").stdout.splitlines() == [
        "type,label,source,16 bytes,64 bytes,256 bytes,1024 bytes,8192 bytes,16384 bytes,4096 bytes",
        "chacha20,box,measured,123456.78,,,,,2000000.00,3000000.00"]
    assert "123456.78k" in buildgauge("table", "speed").stdout


def test_filters_mark_the_best_known_size(buildgauge):
    rates = {"md5/262144": 783, "md5/1048576": 781, "md5": 900, "gzip-6/262144": 28, "gzip-6/1048576": 28,
             "sha1/262144": 969}
    for name, rate in rates.items():
        buildgauge.save({"bytes_per_s": rate * 1e6}, workload=f"filters/{name}")
    assert markdown_cells(buildgauge, "filters") == [
        ["filter", "label", "MB/s at 256 KiB", "MB/s at 1 MiB", "MB/s at unknown size"],
        ["md5", "box", "**783**", "781", "900"], ["gzip-6", "box", "**28.0**", "**28.0**", ""],
        ["sha1", "box", "969", "", ""]]
    assert [row["best size"] for row in buildgauge.rows("table", "filters")] == ["262144", "", ""]


def test_readers_get_the_sizes_in_order(buildgauge):
    for name in "md5", "md5/2097152", "md5/4194304", "md5/65536", "md5/262144":
        buildgauge.save({"bytes_per_s": 1e9}, workload=f"filters/{name}")
    assert markdown_cells(buildgauge, "filters")[0][2:] == [
        f"MB/s at {size}" for size in ("64 KiB", "256 KiB", "2 MiB", "4 MiB", "unknown size")]
    assert list(buildgauge.rows("table", "filters")[0])[-3:] == [
        "MB/s at unknown size", "MB/s at 64 KiB", "MB/s at 2 MiB"]


def test_sizes_that_copied_different_inputs_have_no_best(buildgauge):
    buildgauge.save({"bytes_per_s": 5e9}, workload="filters/copy/262144", params={"input_bytes": 1 << 30})
    buildgauge.save({"bytes_per_s": 2e10}, workload="filters/copy/1048576", params={"input_bytes": 1 << 20})
    assert buildgauge.rows("table", "filters")[0]["best size"] == ""
    assert "box: the sizes of copy ran with different params" in buildgauge("table", "filters").stderr


def test_os_gives_the_time_of_one_operation(buildgauge):
    buildgauge.save({"ops_per_s": 4e6, "ops": 1000, "cycles": 500000, "instructions": 250000}, workload="os/syscall")
    buildgauge.save({"wall_s": 1}, workload="os/check.sh", command="os/check.sh")
    assert markdown_cells(buildgauge, "os")[1:] == [["syscall", "box", "250 ns", "0.500", "500"]]
    assert float(buildgauge.rows("table", "os")[0]["seconds_per_op"]) == 250e-9


@pytest.mark.parametrize("table, workload", [("pbs", "pbs/sha256"), ("speed", "speed/md5/16"), ("server", "cpu/4"),
                                             ("filters", "filters/md5/262144")])
def test_the_text_form_adds_counters_where_they_exist(buildgauge, table, workload):
    metrics = {"bytes_per_s": 1e9, "bytes": 1000, "ops_per_s": 5, "ops": 1000}
    buildgauge.save(metrics, workload=workload)
    assert "IPC" not in buildgauge("table", table).stdout
    buildgauge.save({**metrics, "cycles": 7250, "instructions": 14500}, workload=workload, batch="later")
    assert buildgauge("table", table).stdout.split()[-2:] == ["2.00", "7.25"]
    assert "IPC" not in buildgauge("table", table, "-f", "csv").stdout
