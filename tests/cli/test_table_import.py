"""Exported tables, read back as people and spreadsheets save them."""
import csv
import io
import random
import re

import pytest

from test_spreadsheets import needs_gnumeric, ssconvert

TABLES = ["runs", "build", "pbs", "server"]
BUILD = "Vendor,CPU Model,Arch,Release Y/Q,Instructions #,Clock Cycles #,Avg. Instr./Cycle,Total Time s\n"
ROW = "AMD,Ryzen 5 9600,amd64,2024/3,4618619075708,2309309537854,2.00,277.5\n"
TEXT_COLUMNS = {"label", "workload", "kernel", "Server", "Price*", "CPU Model", "model"}
NAMES = ["box", "=1+1", "-O2", "'quoted", 'a "b", c; d', "über | <b>*x*</b>", "two\nlines", "@home"]
PLACES = [{}, {"hypervisor": "none"}, {"hypervisor": "KVM"},
          {"hypervisor": "Xen", "xen_domain": "DomU", "xen_mode": "PV"}]
QUALITIES = [{}, {"scope": "user"}, {"state": "scaled", "share": 0.125},
             {"state": "estimated", "scope": "user", "sample": "r1"}]


def save_machines(buildgauge, rng, names=NAMES):
    for number, label in enumerate(names):
        machine = {"vendor": "AMD", "model": rng.choice(["Ryzen 5 9600", "EPYC 9654"]), "arch": "amd64",
                   "release": f"202{number}/{rng.randint(1, 4)}", "tdp_w": rng.choice([65, 360, 12.5]),
                   "chip_threads": rng.choice([12, 191, 192]), "memory_bytes": 2 ** 36, "price": "$60/y", "disk": "40G SSD",
                   **rng.choice(PLACES)}
        common = {"label": label, "batch": f"b{number}", "machine": machine,
                  "time": f"2026-01-{13 + number}T10:00:00Z"}
        quality = rng.choice(QUALITIES)
        for run, status in enumerate([0, 0, 2], 1):
            cycles = rng.randrange(10 ** rng.randint(4, 13), 10 ** 14)
            buildgauge.save({"wall_s": round(rng.uniform(1, 3000), rng.choice([3, 9])), "cycles": cycles,
                             "instructions": cycles * 3 // 2, "branches": None, "cpu_core/x/u": rng.randrange(10 ** 6)},
                            quality={"cycles": quality, "instructions": quality, "branches": {"state": "denied"}},
                            run=run, exit=status, command="make -j8", versions={"gcc": "12.10"},
                            warnings=[{"code": "busy", "text": ""}] * (run == 2), **common)
        for kernel in ("sha256", "compress", "decompress", "verify", "aes256-gcm"):
            buildgauge.save({"bytes_per_s": rng.randrange(10 ** 3, 10 ** 6) * 10 ** 4}, workload=f"pbs/{kernel}", **common)
        for threads in (1, 4):
            buildgauge.save({"ops_per_s": rng.choice([500, 1250, 2000, 8000]), "p95_s": rng.randrange(1, 999) / 10 ** 5},
                            workload=f"cpu/{threads}", params={"prime_limit": 20000}, **common)
        buildgauge.save({"ops_per_s": rng.randrange(1, 9999), "bytes_per_s": rng.randrange(1, 999) * 2 ** 20},
                        workload="fileio/sync", params={"file_bytes": rng.choice([2 ** 28, 10 * 2 ** 30])}, **common)


def resaved(text, rng):
    """The CSV in a random locale, with random clutter around it."""
    header, *rows = csv.reader(io.StringIO(text))
    separator, point, group = rng.choice([(",", ".", ""), (",", ".", ","), (";", ",", ""), (";", ",", "."),
                                          (";", ".", "'"), ("\t", ".", ","), ("\t", ",", "\u202f")])

    def localised(column, cell):
        if column in TEXT_COLUMNS or not re.fullmatch(r"\d+(\.\d+)?", cell):
            return cell
        whole, _, fraction = cell.partition(".")
        return f"{int(whole):,}".replace(",", group) + (point + fraction if fraction else "")

    case = rng.choice([str, str.upper, str.lower])
    lines = [list(map(case, header))]
    for row in rows:
        lines += [list(map(localised, header, row))] + rng.choice([[], [], [[]], [[""] * len(header)]])
    order = rng.sample(range(len(header)), len(header)) if rng.random() < 0.3 else range(len(header))
    lines = [[line[i] for i in order] if line else line for line in lines]
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=rng.choice(["\n", "\r\n"]),
               quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])).writerows(
        rng.choice([[], [["Our results", "May"], []]]) + lines + rng.choice([[], [[], ["Checked on Monday"]]]))
    return rng.choice(["", "\ufeff"]) + out.getvalue()


def read(buildgauge, table, text, *arguments, **options):
    (buildgauge.folder / "in.csv").write_bytes(text.encode())
    return buildgauge("table", table, "./in.csv", "-f", "csv", *arguments, **options)


def imported(buildgauge, text, *arguments):
    (buildgauge.folder / "in.txt").write_text(text)
    buildgauge("import", "in.txt", *arguments)
    return buildgauge.records()


@pytest.mark.parametrize("table", TABLES)
def test_a_resaved_table_reads_back_the_same(buildgauge, table):
    rng = random.Random(table)
    save_machines(buildgauge, rng)
    exported = buildgauge("table", table, "-f", "csv").stdout
    assert read(buildgauge, table, exported).stdout == exported
    semicolons = buildgauge("table", table, "-f", "csv", "--csv-dialect", "semicolon").stdout
    assert read(buildgauge, table, semicolons).stdout == exported
    for _ in range(20):
        text = resaved(exported, rng)
        assert read(buildgauge, table, text).stdout == exported, text


@pytest.mark.parametrize("form", ["markdown", "mediawiki"])
@pytest.mark.parametrize("table", ["build", "pbs", "server"])
def test_a_table_for_readers_reads_back_the_same(buildgauge, table, form):
    save_machines(buildgauge, random.Random(form), NAMES[:6])
    exported = buildgauge("table", table, "-f", form).stdout
    (buildgauge.folder / "page.txt").write_text(f"Our results:\n\n{exported}\nThat is all.\n")
    assert buildgauge("table", table, "page.txt", "-f", form).stdout.replace(" (scope unknown)", "").replace(
        ", scope unknown", "") == exported


@needs_gnumeric
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("table", TABLES)
def test_a_table_comes_back_from_gnumeric(buildgauge, table, ending):
    save_machines(buildgauge, random.Random(ending), ["box", "=1+1", "über", "-O2"])
    buildgauge("table", table, "-o", f"out.{ending}")
    ssconvert(buildgauge.folder, f"out.{ending}", "saved.csv")
    assert buildgauge.rows("table", table, "saved.csv") == buildgauge.rows("table", table)


def test_a_count_that_lost_digits_is_marked(buildgauge):
    record, = imported(buildgauge, BUILD + ROW.replace("4618619075708", "4.62E+12"))
    assert record["metrics"] == {"wall_s": 277.5, "cycles": 2309309537854, "instructions": 4620000000000}
    assert record["quality"] == {"cycles": {"state": "counted", "scope": "unknown"},
                                 "instructions": {"state": "counted", "scope": "unknown", "rounded": True}}


def test_each_row_is_a_batch_under_its_machine(buildgauge):
    rows = BUILD + ROW + ROW + ROW.replace("Ryzen 5 9600", '"Ryzen 5 9600 (in Xen DomU PV, user-only)"')
    records = imported(buildgauge, rows, "--workload", "lua")
    assert [r["label"] for r in records] == ["Ryzen 5 9600", "Ryzen 5 9600#2", "Ryzen 5 9600 (in Xen DomU PV)"]
    assert len({r["batch"] for r in records}) == 3
    assert {(r["workload"], r["source"], r["time"]) for r in records} == {("lua", "imported", None)}
    assert records[2]["machine"] == {"vendor": "AMD", "model": "Ryzen 5 9600", "arch": "amd64", "release": "2024/3",
                                     "hypervisor": "Xen", "xen_domain": "DomU", "xen_mode": "PV"}
    assert records[2]["quality"]["cycles"]["scope"] == "user"
    assert imported(buildgauge, rows, "--workload", "lua") == records


def test_an_export_never_replaces_the_records_it_came_from(buildgauge):
    buildgauge.save({"wall_s": 1, "cycles": 4618619075708}, warnings=[{"code": "busy", "text": "in detail"}])
    before = buildgauge.records()
    exported = buildgauge("table", "runs", "-f", "csv").stdout
    assert imported(buildgauge, exported.replace("4618619075708", "4.62E+12")) == before


def test_only_the_counts_of_a_pass_are_one_sample(buildgauge):
    record, = imported(buildgauge, "label,workload,run,status,cycles,instructions,branches,quality,sample\n"
                       "box,make,1,ok,900,800,70,cycles: estimated; instructions: estimated; branches: estimated,r1\n")
    assert {name: quality.get("sample") for name, quality in record["quality"].items()} == {
        "cycles": None, "instructions": "r1", "branches": "r1"}


def test_an_event_keeps_its_quality_under_a_header_in_words(buildgauge):
    text = "label,workload,run,status,wall_s,quality,L1 Dcache Loads\nbox,make,1,ok,1.5,L1-dcache-loads: user-only,9000\n"
    assert "L1 Dcache Loads: user-only" in read(buildgauge, "runs", text).stdout


def test_runs_for_readers_have_three_figures_and_say_so(buildgauge):
    buildgauge.save({"wall_s": 0.012345, "cycles": 1234567, "max_rss_bytes": 3 * 2 ** 29, "branches": None},
                    quality={"cycles": {"state": "scaled", "share": 0.5, "scope": "user"}})
    row, = csv.DictReader(io.StringIO(read(buildgauge, "runs", buildgauge("table", "runs", "-f", "markdown").stdout).stdout))
    assert [row[key] for key in ("label", "wall_s", "cycles", "max_rss_bytes")] == ["box", "0.0123", "1234567", "1610612736"]
    assert row["quality"] == "wall_s: rounded; cycles: scaled 50.0%, user-only; max_rss_bytes: rounded"


@pytest.mark.parametrize("page", [
    "Server\tPrice*\tCPU (1 thread)\tCPU (4 threads)\tIO\n"
    "Acme C2 Xeon E5-2650, 25G SSD\t$150/y\t50 sec ⚠️ P₉₅ = 5.1ms\t12.5 sec P₉₅ = 14ms\t🚤 1150 IO/s, 18 Mb/sec P₉₅ = 0.40ms\n",
    "Server | Price* | CPU (1 thread) | CPU (4 threads) | IO\n--- | --- | --- | --- | ---\n"
    "[**Acme C2**](https://example.com/c2)<br>Xeon E5-2650, 25G SSD | $150/y | 50 sec<br><sub>P95 = 5.1ms</sub> | "
    "12.5 sec<br/>P₉₅=14 ms | 🚤 1,150 IO/s, 18 Mb/sec<br>P₉₅ = 0.40ms\n",
])
def test_the_server_table_in_words(buildgauge, page):
    assert read(buildgauge, "server", page).stdout.splitlines()[1].startswith(
        "Acme C2,$150/y,Xeon E5-2650,25G SSD,50,5.1,12.5,14,1150,18,0.4,10")


@pytest.mark.parametrize("raw", [
    " Performance counter stats for 'make':\n\n 6,384,841,530,256 cycles\n\n 2.5 seconds time elapsed\n",
    "6384841530256,,cycles,1000,100.00,,\n1234567,,instructions,1000,100.00,0.5,insn per cycle\n",
])
@pytest.mark.parametrize("table_first", [True, False])
def test_a_page_with_a_table_and_raw_output_loses_neither(buildgauge, raw, table_first):
    records = imported(buildgauge, BUILD + ROW + raw if table_first else raw + BUILD + ROW)
    assert sorted(r["metrics"]["cycles"] for r in records) == [2309309537854, 6384841530256]


@pytest.mark.parametrize("change", [
    lambda text: text.replace("\n", "\r"),
    lambda text: text.replace(" ", "\u00a0"),
    lambda text: "".join(f"> > {line}\n" for line in text.splitlines()),
    lambda text: text.replace("2.00", "#DIV/0!").replace("277.5", "277.5 s"),
    lambda text: text.replace("\n", "\nOn the old rack, in May\n", 2),
])
def test_other_ways_to_save_a_table_change_nothing(buildgauge, change):
    clean = read(buildgauge, "build", BUILD + ROW + ROW).stdout
    assert clean.count("Ryzen 5 9600,amd64,2024/3,4618619075708") == 2
    assert read(buildgauge, "build", change(BUILD + ROW + ROW)).stdout == clean


def markdown(text):
    header, *rows = ["| " + line.replace(",", " | ") + " |\n" for line in text.splitlines()]
    return header + "|---" * (header.count("|") - 1) + "|\n" + "".join(rows)


@pytest.mark.parametrize("line_end", [" ", " > "])
@pytest.mark.parametrize("between", ["", "And later:\n"])
def test_a_flattened_page_keeps_its_markdown_tables(buildgauge, line_end, between):
    page = ("real 0m1s user 0m2s sys 0m3s\n" + markdown("a,b\n1,2\n") + markdown(BUILD + ROW + ROW.replace("AMD", "")) +
            between + markdown(BUILD + ROW) + "2.5 seconds time elapsed\n")
    saved = buildgauge("import", "--results", "-", "-", input=page).stdout
    assert saved.count("\n") == 5
    assert buildgauge("import", "--results", "-", "-", input=page.replace("\n", line_end)).stdout == saved


@pytest.mark.parametrize("row", [ROW.replace(",277.5", ""), ROW.replace("277.5", "1,277.5")])
def test_a_flattened_row_of_another_length_is_refused(buildgauge, row):
    page = markdown(BUILD + row + ROW).replace("\n", " ")
    assert "header's 8 cells" in read(buildgauge, "build", page, status=2).stderr


def test_flattened_csv_is_left_out_with_a_remark(buildgauge):
    page = (BUILD + ROW + "real 0m1s user 0m2s sys 0m3s").replace("\n", " ")
    done = buildgauge("import", "-", input=page)
    assert "line 1: left out a build table" in done.stderr
    assert [r["metrics"]["wall_s"] for r in buildgauge.records()] == [1]


def test_a_table_with_only_blanks_between_its_cells_gets_a_remark(buildgauge):
    assert "line 1: left out a table" in read(buildgauge, "build", (BUILD + ROW).replace(",", " "), status=2).stderr


def test_a_total_is_no_machine(buildgauge):
    done = read(buildgauge, "build", BUILD + ROW + "Total,,,,4618619075708,2309309537854,,277.5\n")
    assert done.stdout.count("\n") == 2
    assert "line 3: left out" in done.stderr


@pytest.mark.parametrize("text, cause", [
    (BUILD + ROW.replace("4618619075708", "4,618,619,075,708"), "12 cells"),
    (BUILD + ROW[:42], "cut short"),
    (BUILD + ROW.replace("4618619075708", "4618619075"), "counts make it 0.00"),
    (BUILD + ROW.replace("277.5", "#####"), "too narrow"),
    (BUILD + ROW.replace("277.5", "-1"), "not a number"),
    (BUILD + ROW.replace("Ryzen", '"Ryzen'), "does not end"),
    ((BUILD + ROW.replace("2.00,277.5", "2,1_234")).replace(",", "\t").replace("_", ","), "ambiguous"),
    ("label,workload,run,status,time,wall_s\nbox,make,1,ok,01/02/2026 10:00,1.5\n", "which is its day"),
    ("label,workload,run,status,wall_s\nbox,make,1,failed,1.5\n", "the status is"),
])
def test_what_is_unclear_is_refused_with_its_line(buildgauge, text, cause):
    message = read(buildgauge, "build", text, status=2).stderr
    assert cause in message and "line 2" in message


def test_past_the_limits_a_table_is_refused(buildgauge):
    wide = BUILD.strip() + "".join(f",extra{i}" for i in range(1000)) + "\n" + ROW
    assert "over 1000 columns" in read(buildgauge, "build", wide, status=2).stderr
    endless = BUILD + ROW.replace("Ryzen", '"Ryzen') + "x" * 1000 + ("\n" + "x" * 1000) * 1100 + '"\n'
    assert "limit of 1 MiB" in read(buildgauge, "build", endless, status=2).stderr
