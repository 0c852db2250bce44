"""The report in a real browser. One Chromium serves all these tests, since it is slow to start."""
import json
import re
import shutil

import pytest
from support.browser import Browser
from support.report_samples import BARE, save_bare_and_guest, save_builds, save_kernel, save_profile

HOSTILE = [
    "<script>window.ran=1</script>",
    "\"'><img src=planted.png onerror=window.ran=1>",
    "</title></svg></table></style><!-- &lt; %s %n",
    "\" onpointermove=\"window.ran=1\" planted=\"",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not on PATH")
    started = Browser(program, tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


def write_report(buildgauge, *arguments):
    buildgauge("report", "-o", "report.html", *arguments)
    return buildgauge.folder / "report.html"


def save_everything(buildgauge):
    save_bare_and_guest(buildgauge)
    save_builds(buildgauge, "guest", [31, 32], day=2)
    save_profile(buildgauge, [f"src/{'deep/' * 30}{number}.c" for number in range(30)], label="x" * 200,
                 workload="make " + "A=1," * 100, time="2026-03-03T00:00:00Z")


def test_a_click_sorts_by_value_and_leaves_the_unknown_last(buildgauge, browser):
    for label, wall in (("host10", 0.9), ("host9", None), ("host2", 1200), ("host1", 10)):
        buildgauge.save({"wall_s": wall}, label=label)
    browser.open(write_report(buildgauge))
    browser.click("#table-summary summary")

    def labels_after_a_click_on(name):
        column = browser.each("#table-summary th").index(name) + 1
        browser.click(f"#table-summary th:nth-child({column})")
        return browser.each("#table-summary td:nth-child(2)")

    assert labels_after_a_click_on("wall_s") == ["host10", "host1", "host2", "host9"]
    assert labels_after_a_click_on("wall_s") == ["host2", "host1", "host10", "host9"]
    assert browser.each("#table-summary [aria-sort=descending]") == ["wall_s"]
    assert labels_after_a_click_on("label") == ["host1", "host2", "host9", "host10"]
    assert labels_after_a_click_on("row") == ["host10", "host9", "host2", "host1"]


def test_a_step_shows_its_details_on_hover(buildgauge, browser):
    save_profile(buildgauge, ["a.c", "b.c"])
    browser.open(write_report(buildgauge))
    browser.point_at(".lanes rect.link")
    browser.point_at(".lanes rect.link")
    tip, = browser.each(".tip:not([hidden])")
    assert tip.startswith("link app\n") and "IPC 2.00" in tip and "largest process 50.0 MiB" in tip
    browser.point_at("h1")
    assert not browser.each(".tip:not([hidden])")


def test_users_text_stays_text(buildgauge, browser):
    for text in HOSTILE:
        keys = dict(machine={**BARE, "model": text, "price": text}, warnings=[{"code": text, "text": text}],
                    versions={"commit": text})
        for day in (1, 2):
            save_builds(buildgauge, text, [10, 11], day=day, workload=HOSTILE[0], command=text, **keys)
        for size in (16, 64):
            save_kernel(buildgauge, text, f"speed/{HOSTILE[1]}/{size}", 1e9, **keys)
        buildgauge.save({"wall_s": 1, text: 5}, label=text, workload=text)
        save_profile(buildgauge, HOSTILE, label=text, workload="profiled", **keys)
    buildgauge.save({"wall_s": 1}, label="turned\u202e\x1b")
    browser.open(write_report(buildgauge))
    for selector in (".side .label", "#table-build td:nth-child(2)", ".profile td", ".warning", "#table-runs th"):
        assert set(HOSTILE) <= set(browser.each(selector, "e.firstChild?.textContent.trim()")), selector
    assert "turned\\u202e\\x1b" in browser.each("#table-build td:nth-child(2)", "e.firstChild.textContent")
    assert browser.each("script, style, img, [planted], [onpointermove]", "e.localName") == ["style", "script"]
    browser.point_at(".lanes rect.compile")
    tip, = browser.each(".tip:not([hidden])")
    assert tip.splitlines()[0].removeprefix("compile ") in HOSTILE
    assert browser.value("window.ran") is None and not browser.complaints()


def test_nothing_is_fetched(buildgauge, browser):
    save_everything(buildgauge)
    page = write_report(buildgauge, "--published")
    browser.open(page)
    assert browser.each("h2") == ["Comparisons", "Profiles", "Throughput", "History", "Tables", "Machines"]
    assert browser.each("[href], [src]", "!!document.querySelector(e.getAttribute('href'))").count(False) == 0
    assert browser.requests() == [page.as_uri()]
    assert not browser.complaints()


@pytest.mark.parametrize("width", [320, 390, 800])
def test_a_phone_scrolls_only_tables_sideways(buildgauge, browser, width):
    save_everything(buildgauge)
    browser.open(write_report(buildgauge), width=width, height=700)
    browser.each("details", "e.open = true")
    assert browser.value("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
    assert min(browser.each(".chart > svg", "e.getBoundingClientRect().width")) > 40


def test_a_wide_window_gives_its_margin_to_the_tables(buildgauge, browser):
    browser.open(write_report(buildgauge, "--published"), width=1920)
    assert browser.each("#table-server .table, #table-pbs .table", "e.scrollWidth - e.clientWidth") == [0, 0]
    assert browser.value("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0


def test_print_cuts_no_table(buildgauge, browser):
    save_everything(buildgauge)
    browser.open(write_report(buildgauge, "--published"), width=690, media="print")
    browser.each("details", "e.open = true")
    assert browser.value("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0


def contrast(colours):
    def luminance(colour):
        parts = [part / 255 for part in json.loads(f"[{colour[4:-1]}]")]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("media, scheme, dark", [("screen", "light", False), ("screen", "dark", True),
                                                 ("print", "dark", False)])
def test_all_text_has_the_contrast_of_wcag_aa(buildgauge, browser, media, scheme, dark):
    save_bare_and_guest(buildgauge)
    save_builds(buildgauge, "third", [5, 6, 7, 8, 9], warnings=[{"code": "busy", "text": "load"}])
    browser.open(write_report(buildgauge), media=media, scheme=scheme)
    paper, = browser.each("body", "getComputedStyle(e).backgroundColor")
    assert (contrast([paper, "rgb(0, 0, 0)"]) < 2) == dark
    pairs = browser.each("main *:not(svg *, i)", """{
        let behind = e;
        while (getComputedStyle(behind).backgroundColor.startsWith("rgba")) behind = behind.parentElement;
        return [getComputedStyle(e).color, getComputedStyle(behind).backgroundColor];
    }""")
    assert min(map(contrast, set(map(tuple, pairs)))) >= 4.5


def test_a_profile_of_20000_steps_makes_a_small_page(buildgauge, browser):
    save_profile(buildgauge, [f"drivers/net/ethernet/vendor{number // 50}/file{number}.c" for number in range(19998)],
                 jobs=16)
    page = write_report(buildgauge)
    assert page.stat().st_size < 5e6
    browser.open(page)
    assert browser.value("document.querySelectorAll('*').length") < 20000
    assert browser.each(".timeline .left-out")[0].startswith("Showing 4,000 of 20,000 steps singly")
    assert browser.each("path.short", "e.getBBox().width")[0] > 700
    assert not browser.complaints()


def test_the_server_tables_words_sort_by_their_number(buildgauge, browser):
    browser.open(write_report(buildgauge, "--published"))
    column = browser.each("#table-server th").index("IO") + 1
    browser.click(f"#table-server th:nth-child({column})")
    rates = [int(re.search(r"(\d+) IO/s", words)[1]) for words in browser.each(f"#table-server td:nth-child({column})")]
    assert len(rates) == 29 and rates == sorted(rates)
