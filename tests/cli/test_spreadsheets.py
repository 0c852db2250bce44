"""xlsx and CSV as a real spreadsheet program reads them."""
import gzip
import io
import os
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest

GNUMERIC = "{http://www.gnumeric.org/v10.dtd}"
SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
NUMBER, TEXT = "40", "60"
CPU = {"vendor": "AMD", "model": "Ryzen 7 5800X", "arch": "amd64"}
COUNTS = {"wall_s": 116.03043489, "instructions": 4384063783832, "cycles": 5229554881150}
SCALED = {"cycles": {"state": "scaled", "share": 0.0218}, "branches": {"state": "unsupported"}}
TRAPS = ["=1+1", "+A1", "-O2", "@SUM(A1)", "'quoted", "007", "1e5", "<r><t>x</t></r>", "a&b \"c\"; ü 日本"]

needs_gnumeric = pytest.mark.skipif(not shutil.which("ssconvert"), reason="gnumeric's ssconvert is not installed")


def ssconvert(folder, *arguments, **env):
    subprocess.run(["ssconvert", *arguments], cwd=folder, check=True, capture_output=True, timeout=300,
                   env={**os.environ, "HOME": str(folder), "GSETTINGS_BACKEND": "memory", "LC_ALL": "C.UTF-8", **env})


class Sheet:
    def __init__(self, element):
        cells = list(element.iter(GNUMERIC + "Cell"))
        self.columns = {c.text: int(c.get("Col")) for c in cells if c.get("Row") == "0"}
        self.cells = {(int(c.get("Row")), int(c.get("Col"))): (c.get("ValueType"), c.text) for c in cells}
        self.notes = {c.get("ObjectBound"): c.get("Text") for c in element.iter(GNUMERIC + "CellComment")}

    def __getitem__(self, place):
        kind, text = self.cells.get((place[0], self.columns[place[1]]), (TEXT, None))
        assert kind in (NUMBER, TEXT), f"{text} is a formula"
        return float(text) if kind == NUMBER else text


def opened(buildgauge, name, **env):
    ssconvert(buildgauge.folder, name, "opened.gnumeric", **env)
    book = ElementTree.fromstring(gzip.decompress((buildgauge.folder / "opened.gnumeric").read_bytes()))
    return {sheet.findtext(GNUMERIC + "Name"): Sheet(sheet) for sheet in book.iter(GNUMERIC + "Sheet")}


def workbook(buildgauge, *arguments):
    """The file's parts, from a pipe."""
    return zipfile.ZipFile(io.BytesIO(piped(buildgauge, *arguments)))


def piped(buildgauge, *arguments):
    return subprocess.run([buildgauge.program, *arguments, "-f", "xlsx"], env=buildgauge.env, check=True,
                          capture_output=True).stdout


def part(book, name):
    return ElementTree.fromstring(book.read(f"xl/{name}.xml"))


def notes(book):
    return {note.get("ref"): "".join(note.itertext()) for note in part(book, "comments1").iter(SHEET + "comment")}


@needs_gnumeric
def test_numbers_are_numbers_and_qualities_are_notes(buildgauge):
    buildgauge.save(COUNTS, machine=CPU, quality=SCALED)
    buildgauge("table", "build", "-o", "out.xlsx")
    sheet = opened(buildgauge, "out.xlsx")["build"]
    assert [sheet[1, name] for name in sheet.columns] == [
        "AMD", "Ryzen 7 5800X", "amd64", "2020/4", 4384063783832, 5229554881150, 0.84, 116.03043489]
    assert sheet.notes == {"F2": "scaled 2.18%", "G2": "scaled 2.18%"}
    ssconvert(buildgauge.folder, "-O", "format=preserve separator=| quoting-mode=never", "out.xlsx", "shown.txt")
    assert (buildgauge.folder / "shown.txt").read_text().splitlines()[1].endswith(
        "|4,384,063,783,832|5,229,554,881,150|0.84|116.030434890")


@needs_gnumeric
def test_all_has_a_sheet_for_each_table_with_rows(buildgauge):
    buildgauge.save(COUNTS, quality=SCALED)
    buildgauge("table", "all", "-o", "out.xlsx")
    sheets = opened(buildgauge, "out.xlsx")
    assert list(sheets) == ["summary", "build", "runs"]
    assert sheets["runs"][1, "branches"] is None
    assert "unsupported" in sheets["runs"].notes.values()


@needs_gnumeric
def test_users_text_stays_text_in_a_workbook(buildgauge):
    for label in TRAPS:
        buildgauge.save(COUNTS, label=label)
    buildgauge("table", "runs", "-o", "out.xlsx")
    sheet = opened(buildgauge, "out.xlsx")["runs"]
    assert [sheet[row + 1, "label"] for row in range(len(TRAPS))] == TRAPS


@needs_gnumeric
def test_users_text_is_no_formula_in_csv(buildgauge):
    for label in TRAPS[:4]:
        buildgauge.save(COUNTS, label=label)
    buildgauge("table", "runs", "-o", "out.csv")
    sheet = opened(buildgauge, "out.csv")["out.csv"]
    assert [sheet[row + 1, "label"].lstrip("'") for row in range(4)] == TRAPS[:4]


@needs_gnumeric
def test_the_semicolon_dialect_opens_in_a_decimal_comma_locale(buildgauge):
    locales = buildgauge.folder / "locales"
    locales.mkdir()
    if subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", locales / "de_DE.UTF-8"],
                      capture_output=True).returncode:
        pytest.skip("the sources of the German locale are not installed (package locales)")
    buildgauge.save(COUNTS, machine={**CPU, "model": "Größe"})
    buildgauge("table", "build", "--csv-dialect", "semicolon", "-o", "out.csv")
    sheet = opened(buildgauge, "out.csv", LOCPATH=str(locales), LC_ALL="de_DE.UTF-8")["out.csv"]
    assert [sheet[1, name] for name in ("Vendor", "CPU Model", "Instructions #", "Avg. Instr./Cycle", "Total Time s")
            ] == ["AMD", "Größe", 4384063783832, 0.84, 116.03043489]


def test_the_header_is_frozen_with_filters_and_the_numbers_fit(buildgauge):
    buildgauge.save(COUNTS)
    sheet = part(workbook(buildgauge, "table", "build"), "worksheets/sheet1")
    pane = next(sheet.iter(SHEET + "pane"))
    assert (pane.get("state"), pane.get("ySplit")) == ("frozen", "1")
    assert sheet.find(SHEET + "autoFilter").get("ref") == "A1:H2"
    widths = {column.get("min"): float(column.get("width")) for column in sheet.iter(SHEET + "col")}
    assert len("4,384,063,783,832") < widths["5"] < 30


def test_what_a_cell_cannot_hold_is_said_in_its_note(buildgauge):
    buildgauge.save({**COUNTS, "cycles": 1234567890123456}, machine={"model": "x" + "😀" * 20000})
    book = workbook(buildgauge, "table", "build")
    assert notes(book) == {"B2": "cut to the 32767 characters of a cell", "F2": "in full: 1234567890123456"}
    assert "x" + "😀" * 16383 in part(book, "worksheets/sheet1").itertext()


def test_any_text_gives_well_formed_xml(buildgauge):
    buildgauge.save(COUNTS, machine={"model": "a\x01\x1b\uffff_x0041_"})
    texts = part(workbook(buildgauge, "table", "build"), "worksheets/sheet1").itertext()
    assert "a_x0001__x001B_\ufffd_x005F_x0041_" in texts


def test_a_missing_temporary_folder_is_named_and_the_old_file_stays(buildgauge):
    buildgauge.save(COUNTS)
    (buildgauge.folder / "out.xlsx").write_text("old")
    done = buildgauge("table", "build", "-o", "out.xlsx", status=2, env={**buildgauge.env, "TMPDIR": "/missing"})
    assert "/missing" in done.stderr
    assert (buildgauge.folder / "out.xlsx").read_text() == "old"


def test_mediawiki_has_a_line_a_row_and_keeps_marks(buildgauge):
    buildgauge.save(COUNTS, machine=CPU, quality=SCALED)
    assert buildgauge("table", "build", "-f", "mediawiki").stdout.splitlines() == [
        '{| class="wikitable sortable"',
        "! Vendor !! CPU Model !! Arch !! Release Y/Q !! Instructions # !! Clock Cycles # !! Avg. Instr./Cycle"
        " !! Total Time s",
        "|-",
        "| AMD || Ryzen 7 5800X || amd64 || 2020/4 || 4,384,063,783,832 || 5,229,554,881,150 (scaled 2.18%)"
        " || 0.84 (scaled 2.18%) || 116.030434890",
        "|}"]


def test_users_text_is_no_wiki_markup(buildgauge):
    buildgauge.save(COUNTS, machine={"vendor": "a||{{b}}[[c]]<d>''e''~~~\n|}"})
    row = buildgauge("table", "build", "-f", "mediawiki").stdout.splitlines()[3]
    assert not set(row.split(" || ")[0][2:]) & set("|{}[]<>'~")
    assert row.count("||") == 7
