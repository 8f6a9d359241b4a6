"""Running unattended: how soon a watcher commits, what a round costs, and looking for drift."""

import json
import os
import random
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from harness import inputs
from harness.data import Source
from harness.model import Medians, Suite, Target, Trial, ratio
from harness.programs import HEAP, PROJECT, Failure, Figures, Programs, expect
from harness.suites.documents import DOCBERG_ONE, DOCBERG_ORDERS, load
from harness.tables import current_snapshot

WARM_UP = 3
ARRIVALS = 9


class Watcher:
    """`docberg load --watch 1s`, whose receipts are read as they come."""

    def __init__(self, warehouse: Path, *sources: Path) -> None:
        words = "--table=db.t", "--watch=1s", "--output=json", f"--warehouse={warehouse}"
        self.process = subprocess.Popen(
            [PROJECT / "submit" / "docberg", "load", *sources, *words],
            env={"SPARK_LOCAL_IP": "127.0.0.1", **os.environ, "DOCBERG_MEMORY": HEAP},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def await_rows(self, rows: int) -> None:
        line = self.process.stdout.readline() if self.process.stdout else b""
        if not line:
            raise Failure(f"the watcher ended with status {self.process.wait()}")
        expect("rows written", json.loads(line)["rows_written"], rows)


@contextmanager
def watching(warehouse: Path, *sources: Path) -> Iterator[Watcher]:
    watcher = Watcher(warehouse, *sources)
    try:
        yield watcher
    finally:
        watcher.process.send_signal(signal.SIGTERM)
        status = watcher.process.wait()
    expect("the watcher's status", status, 0)


def arrival(programs: Programs, source: Source) -> Figures:
    """From the writing of a file, at any moment of the interval, to its receipt."""
    warehouse, inbox = programs.fresh("watched"), programs.fresh("inbox")
    moments = random.Random(5)
    seconds = []
    with watching(warehouse, inbox) as watcher:
        for number in range(WARM_UP + ARRIVALS):
            time.sleep(moments.random())
            (inbox / f"{number}.json.gz").write_bytes(source.path.read_bytes())
            written = time.perf_counter()
            watcher.await_rows(source.count)
            seconds.append(time.perf_counter() - written)
    expect("rows", current_snapshot(warehouse).rows, len(seconds) * source.count)
    return {"seconds": median(seconds[WARM_UP:])}


def busy_round(programs: Programs, source: Source) -> Figures:
    """A whole round, from the start of its listing to its receipt.

    The new file's folder is the first source, and its access time tells when a round began. Each
    file has an old date, as after a move, so that it is not waited for.
    """
    warehouse, inbox = programs.fresh("watched"), programs.fresh("inbox")
    seconds = []
    with watching(warehouse, inbox, source.path) as watcher:
        watcher.await_rows(source.count)
        for number in range(WARM_UP + ARRIVALS):
            time.sleep(1)
            new = programs.work / f"new-{number}.json"
            new.write_text(f'{{"_id":"new-{number}"}}\n')
            os.utime(new, (0, 0))
            new.rename(inbox / new.name)
            moved = time.time()
            watcher.await_rows(1)
            began = inbox.stat().st_atime
            if began < moved - 0.1:
                raise Failure("this file system keeps no access times")
            seconds.append(time.time() - began)
    expect("rows", current_snapshot(warehouse).rows, source.count + len(seconds))
    return {"seconds": median(seconds[WARM_UP:])}


def bare_listing(programs: Programs, source: Source) -> Figures:
    """What any watcher must learn of each file: its name, size and time."""
    runs = [
        programs.run(["find", source.path, "-type", "f", "-printf", r"%p %s %T@\n"])
        for _ in range(ARRIVALS)
    ]
    expect("files listed", runs[0].output.count("\n"), source.count)
    return {"seconds": median(run.figures["seconds"] for run in runs)}


def of_allowed_delay(of: Medians) -> float:
    return of(ARRIVAL, "seconds") / (1 + of(DOCBERG_ONE, "seconds") / 2)


ARRIVAL = Trial("from a file's arrival to its commit", inputs.orders(1), arrival)
ROUND = Trial("a round with one new file in 100,000", inputs.one_record_files(100_000), busy_round)
LISTING = Trial("find, with sizes and times", ROUND.source, bare_listing)
DRIFT = load("orders: with --on-drift warn", inputs.ORDERS, options=["--on-drift=warn"])

SUITES = [
    Suite(
        "watch",
        (DOCBERG_ONE, ARRIVAL, ROUND, LISTING),
        (
            Target("Delay / (1 s + half a one-record load)", of_allowed_delay, "at most", 1),
            Target("Round with one new file / bare listing", ratio(ROUND, LISTING), "at most", 2),
        ),
    ),
    Suite(
        "drift",
        (DOCBERG_ORDERS, DRIFT),
        (
            Target(
                "Load with --on-drift warn / without", ratio(DRIFT, DOCBERG_ORDERS), "at most", 1.3
            ),
        ),
    ),
]
