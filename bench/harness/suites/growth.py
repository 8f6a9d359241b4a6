"""What a merge of the newest orders costs as the table grows."""

import gzip
import re
import subprocess

from harness import inputs
from harness.data import Source
from harness.model import Suite, Target, Trial, ratio
from harness.programs import PROJECT, Figures, Programs, expect
from harness.suites.documents import load
from harness.tables import checked, current_snapshot

TIMES = 10
START_OF_ID = re.compile(rb'_id":\{"\$oid":"..')


def load_tenfold(programs: Programs, source: Source) -> Figures:
    """Nine older sets of the orders, whose ids begin with other digits, and then the orders."""
    warehouse = programs.fresh(LARGE.name)
    command = PROJECT / "submit" / "docberg", "load", "-", "--table=db.t", "--warehouse", warehouse
    for older in range(TIMES - 1):
        with (
            gzip.open(source.path) as orders,
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as loading,
        ):
            assert loading.stdin is not None
            while lines := orders.read(1 << 20) + orders.readline():
                loading.stdin.write(START_OF_ID.sub(b'_id":{"$oid":"0%d' % older, lines))
    loaded = programs.docberg(warehouse, "load", source.path, "--table", "db.t")
    return checked(loaded, warehouse, TIMES * source.count)


def merge_into(table: Trial, name: str) -> Trial:
    def run(programs: Programs, newest: Source) -> Figures:
        warehouse = programs.folder(table.name)
        rows = current_snapshot(warehouse).rows
        merged = programs.docberg(warehouse, "load", newest.path, "--table=db.t", "--action=merge")
        expect("rows replaced", merged.total("rows_deleted"), newest.count)
        return checked(merged, warehouse, rows)

    return Trial(name, inputs.NEWEST_ORDERS, run)


USUAL = load("the load of the orders", inputs.ORDERS, once=True)
LARGE = Trial("the last of ten such loads", inputs.ORDERS, load_tenfold, once=True)
INTO_USUAL = merge_into(USUAL, "the newest 1%, merged into the orders")
INTO_LARGE = merge_into(LARGE, "the same, into ten times as many")

SUITES = [
    Suite(
        "growth",
        (USUAL, LARGE, INTO_USUAL, INTO_LARGE),
        (
            Target(
                "Merge into ten times the rows / into the orders",
                ratio(INTO_LARGE, INTO_USUAL),
                "at most",
                1.3,
            ),
        ),
    )
]
