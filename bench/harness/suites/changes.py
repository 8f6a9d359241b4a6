"""A change stream into the loaded orders; masked fields; and a scan after merges and `maintain`."""

import gzip

from harness import inputs
from harness.data import Source
from harness.model import Suite, Target, Trial, ratio
from harness.programs import Failure, Figures, Programs, embedded_catalog, expect
from harness.suites.documents import DOCBERG_ORDERS, MERGE, load
from harness.suites.queries import time_query
from harness.tables import checked, current_snapshot

MERGES = 200
SCAN = "SELECT count(*), sum(length(id)), count(doc:status::string) FROM db.t"


def as_loaded(programs: Programs) -> int:
    """Takes the orders' table back to its first snapshot, and gives its rows."""
    warehouse = programs.folder(DOCBERG_ORDERS.name)
    first = "SELECT min_by(snapshot_id, committed_at) AS id FROM iceberg.db.t.snapshots"
    snapshot = programs.sql(warehouse, [first]).total("id")
    programs.sql(warehouse, [f"CALL system.rollback_to_snapshot('db.t', {snapshot})"])
    return current_snapshot(warehouse).rows


def spark_merge(programs: Programs, events: Source) -> Figures:
    warehouse, rows = programs.folder(DOCBERG_ORDERS.name), as_loaded(programs)
    merged = programs.spark("spark_merge_peer.py", embedded_catalog(warehouse), events.path)
    return checked(merged, warehouse, rows - events.count // 10)


def follow(programs: Programs, events: Source) -> Figures:
    warehouse, rows = programs.folder(DOCBERG_ORDERS.name), as_loaded(programs)
    merged = programs.docberg(warehouse, "load", events.path, "--table=db.t", "--changes=mongo")
    expect("rows deleted or replaced", merged.total("rows_deleted"), events.count)
    # A delete leaves a tombstone.
    return checked(merged, warehouse, rows)


def merge_often(programs: Programs, changes: Source) -> Figures:
    """The changed orders, dealt into small files that each touch all of the table."""
    warehouse, folder = programs.folder(OFTEN_MERGED.name), programs.fresh("small merges")
    with gzip.open(changes.path) as file:
        lines = list(file)
    for number in range(MERGES):
        (folder / f"{number}.json").write_bytes(b"".join(lines[number::MERGES]))
    call = "PROC iceberg.system.import(source => '{}', table => 'db.t', action => 'merge')"
    merged = programs.sql(warehouse, (call.format(file) for file in folder.iterdir()))
    expect("rows written", merged.total("rows_written"), changes.count)
    return merged.figures


def maintain(programs: Programs, source: Source) -> Figures:
    warehouse = programs.folder(OFTEN_MERGED.name)
    return checked(programs.docberg(warehouse, "maintain", "--table=db.t"), warehouse, source.count)


def scan(name: str, table: Trial) -> Trial:
    def run(programs: Programs, source: Source) -> Figures:
        figures, rows = time_query(programs, programs.folder(table.name), SCAN)
        if rows != [[source.count, 24 * source.count, source.count]]:
            raise Failure(f"the scan gave {rows}")
        return figures

    return Trial(name, table.source, run)


SPARK = Trial("orders: Spark's MERGE INTO of the events", inputs.CHANGE_STREAM, spark_merge)
EVENTS = Trial("orders: the same changes as events", inputs.CHANGE_STREAM, follow)
MASKS = "--drop-fields=customer.address.zip", "--hash-fields=customer.email"
MASKED = load("orders: one field dropped and one hashed", inputs.ORDERS, options=MASKS)

FRESH = load("a fresh load", inputs.ORDERS, once=True)
OFTEN_MERGED = load("another, to merge into", inputs.ORDERS, once=True)
SMALL_MERGES = Trial(f"{MERGES} small merges", inputs.CHANGED_ORDERS, merge_often, once=True)
MAINTAIN = Trial("maintain", inputs.ORDERS, maintain, once=True)
FRESH_SCAN = scan("a warm scan of the fresh load", FRESH)
LATER_SCAN = scan("the same after the merges and maintain", OFTEN_MERGED)

SUITES = [
    Suite(
        "changes",
        (DOCBERG_ORDERS, MERGE, SPARK, EVENTS, MASKED),
        (
            Target("Events / plain merge of 1%", ratio(EVENTS, MERGE), "at most", 1.2),
            Target("Events / Spark's MERGE INTO", ratio(EVENTS, SPARK), "at most", 0.5),
            Target(
                "Two masked fields / plain load", ratio(MASKED, DOCBERG_ORDERS), "at most", 1.25
            ),
        ),
    ),
    Suite(
        "maintain",
        (FRESH, OFTEN_MERGED, SMALL_MERGES, MAINTAIN, FRESH_SCAN, LATER_SCAN),
        (
            Target(
                "Scan after maintain / of a fresh load",
                ratio(LATER_SCAN, FRESH_SCAN),
                "at most",
                1.2,
            ),
        ),
    ),
]
