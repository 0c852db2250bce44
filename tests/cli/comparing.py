"""What the tests of `compare` share."""
import json

USER = {"state": "counted", "scope": "user"}
ESTIMATED = {"state": "estimated", "scope": "user"}


def save(buildgauge, label, walls, metrics=None, **keys):
    """A series of `make`, with a run for each wall time. A list among the metrics has a value for each run."""
    keys = {"batch": label, "command": "make", **keys}
    for run, wall in enumerate(walls):
        more = {name: value[run] if isinstance(value, list) else value for name, value in (metrics or {}).items()}
        buildgauge.save({"wall_s": wall, **more}, label=label, run=run + 1, **keys)


def save_kernel(buildgauge, label, workload, metrics, **keys):
    buildgauge.save(metrics, label=label, workload=workload, **{"batch": f"{label} kernels", **keys})


def around(middle, count=6, step=0.001):
    return [middle * (1 + step * (run - count // 2)) for run in range(count)]


def document(buildgauge, *arguments, status=0):
    return json.loads(buildgauge("compare", *arguments, "-f", "json", status=status).stdout)


def first(buildgauge, *arguments):
    return document(buildgauge, *arguments)["comparisons"][0]


def prose(buildgauge, *arguments, status=0):
    """The text on one line, once it is known to fit."""
    text = buildgauge("compare", *arguments, status=status).stdout
    assert max(map(len, text.splitlines())) <= 100, text
    return " ".join(text.split())
