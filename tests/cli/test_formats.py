"""Results that a release stored open, whole, in every later one. Never change a fixture: add one."""
import json
import shutil


def test_format_1(buildgauge):
    shutil.copy(buildgauge.fixtures / "formats/1.jsonl", buildgauge.results)
    buildgauge.results.chmod(0o644)
    stored = {record["id"]: record for record in buildgauge.records()}
    live = {key: record for key, record in stored.items() if not record.get("dropped")}
    done = buildgauge("table", "runs", "-f", "json")
    assert not done.stderr
    rows = {row["id"]: row for row in json.loads(done.stdout)["tables"][0]["rows"]}
    assert rows.keys() == live.keys() and len(live) < len(stored) < len(buildgauge.records())
    for key, record in live.items():
        row = rows[key]
        assert {name: row[name] for name in record["metrics"]} == record["metrics"]
        assert {name: row[name] for name in record["machine"]} == record["machine"]
        assert {name: row["quality"][name] for name in record["quality"]} == record["quality"]
        assert (row["label"], row["workload"], row["exit"]) == (record["label"], record["workload"], record["exit"])
    steps = [step["name"] for record in live.values() for step in record.get("steps", [])]
    assert steps and sorted(row["name"] for row in buildgauge.rows("table", "steps")) == sorted(steps)
