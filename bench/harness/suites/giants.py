"""Splitting one giant object, and flattening chunks and documents."""

from pathlib import Path

import pyarrow.parquet as pq

from harness import inputs
from harness.data import Source
from harness.model import Suite, Target, Trial, ratio
from harness.programs import Figures, Programs, Run, expect
from harness.suites.documents import load
from harness.tables import checked, current_snapshot

FLATTEN_WORDS = "flatten", "--table", "db.t", "--into", "db.flat"
ORDER_TABLES = "flat", "flat__items", "flat__customer__address__geo"


def gunzip(programs: Programs, source: Source) -> Figures:
    return programs.run(["sh", "-c", 'gunzip -c "$0" >/dev/null', source.path]).figures


def split(programs: Programs, source: Source) -> Figures:
    """The flatten that follows checks that the chunks hold every rate."""
    warehouse = programs.fresh("prices")
    done = programs.docberg(warehouse, "split", source.path, "--table", "db.t", heap="1g")
    expect("documents read", done.total("records_read"), 1)
    expect("documents rejected", done.total("rejected"), 0)
    return done.figures | {"bytes": current_snapshot(warehouse).bytes}


def flatten_prices(programs: Programs, source: Source) -> Figures:
    warehouse = programs.folder("prices")
    done = programs.docberg(warehouse, *FLATTEN_WORDS)
    checked(done, warehouse, 1, "flat")
    checked(done, warehouse, source.count, "flat__in_network__negotiated_rates")
    return done.figures


def normalized_orders(programs: Programs) -> Path:
    """The loaded documents as plain NDJSON, which Spark can read on both cores."""
    file = programs.work / "normalized.json"
    if not file.exists():
        with file.open("wb") as out:
            for part in (programs.folder(LOAD.name) / "db" / "t" / "data").rglob("*.parquet"):
                for batch in pq.ParquetFile(part).iter_batches(columns=["doc"]):
                    out.writelines(f"{doc}\n".encode() for doc in batch["doc"].to_pylist())
    return file


def checked_orders(programs: Programs, run: Run, warehouse: Path, orders: int) -> Figures:
    with normalized_orders(programs).open("rb") as documents:
        items = sum(document.count(b'{"sku":') for document in documents)
    rows = dict(zip(ORDER_TABLES, (orders, items, 2 * orders), strict=True))
    sizes = [checked(run, warehouse, count, table)["bytes"] for table, count in rows.items()]
    return run.figures | {"bytes": sum(sizes)}


def flatten_orders(programs: Programs, source: Source) -> Figures:
    warehouse = programs.folder(LOAD.name)
    done = programs.docberg(warehouse, *FLATTEN_WORDS, "--rebuild")
    return checked_orders(programs, done, warehouse, source.count)


def flatten_all(programs: Programs, source: Source) -> Figures:
    warehouse = programs.folder(TO_CHANGE.name)
    return checked(programs.docberg(warehouse, *FLATTEN_WORDS), warehouse, source.count, "flat")


def flatten_changes(programs: Programs, changes: Source) -> Figures:
    """The merge before it is not timed. It changes a status, so each table keeps its row count."""
    warehouse = programs.folder(TO_CHANGE.name)
    rows = {table: current_snapshot(warehouse, table).rows for table in ORDER_TABLES}
    programs.docberg(warehouse, "load", changes.path, "--table", "db.t", "--action=merge")
    done = programs.docberg(warehouse, *FLATTEN_WORDS)
    for table, count in rows.items():
        checked(done, warehouse, count, table)
    changed = programs.sql(warehouse, ["SELECT count_if(status LIKE 'was-%') AS n FROM db.flat"])
    expect("changed orders", changed.total("n"), changes.count)
    return done.figures


def explode_orders(programs: Programs, source: Source) -> Figures:
    warehouse = programs.fresh("spark")
    catalog = {"type": "hadoop", "warehouse": str(warehouse)}
    done = programs.spark("spark_flatten_peer.py", catalog, normalized_orders(programs))
    return checked_orders(programs, done, warehouse, source.count)


GUNZIP = Trial("price file: gunzip -c to nowhere", inputs.PRICES, gunzip)
SPLIT = Trial("price file: split, 1 GB heap", inputs.PRICES, split)
FLATTEN_PRICES = Trial("price file: flatten its chunks", inputs.PRICES, flatten_prices)
LOAD = load("1,000,000 orders: load", inputs.orders(1_000_000), once=True)
FLATTEN = Trial("1,000,000 orders: flatten", LOAD.source, flatten_orders)
EXPLODE = Trial("1,000,000 orders: spark.read.json and explode", LOAD.source, explode_orders)
TO_CHANGE = load("orders: a load to flatten", inputs.ORDERS)
FLATTEN_ALL = Trial("orders: a first flatten", inputs.ORDERS, flatten_all)
FLATTEN_CHANGES = Trial("orders: flatten after 1% changed", inputs.CHANGED_ORDERS, flatten_changes)

SUITES = [
    Suite(
        "prices",
        (GUNZIP, SPLIT, FLATTEN_PRICES),
        (
            Target("split / gunzip", ratio(SPLIT, GUNZIP), "at most", 1.5),
            Target("flatten / split", ratio(FLATTEN_PRICES, SPLIT), "at most", 2),
        ),
    ),
    Suite(
        "flatten",
        (LOAD, FLATTEN, EXPLODE),
        (Target("Spark / docberg", ratio(EXPLODE, FLATTEN), "at least", 2),),
    ),
    Suite(
        "flatten-again",
        (TO_CHANGE, FLATTEN_ALL, FLATTEN_CHANGES),
        (
            Target(
                "flatten after 1% changed / full flatten",
                ratio(FLATTEN_CHANGES, FLATTEN_ALL),
                "at most",
                0.3,
            ),
        ),
    ),
]
