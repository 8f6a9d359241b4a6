"""Columns beside the document, lineage and partitions, on a year of orders."""

from harness import inputs
from harness.data import Source
from harness.model import Suite, Target, Trial, ratio
from harness.programs import Figures, Programs, embedded_catalog, expect
from harness.suites.documents import load

DAYS = 365
COLUMNS = (
    "--lineage",
    "--columns=createdAt::timestamp AS at, status::string, customer.address.city::string,"
    " version::bigint, updatedAt::timestamp",
)
BY_DAY = (*COLUMNS, "--partition-by=day(at)")


def one_day(programs: Programs, _: Source) -> Figures:
    catalog = embedded_catalog(programs.folder(SHUFFLED.name))
    scanned = programs.spark("spark_day_peer.py", catalog, "2025-03-12")
    (scan,) = scanned.lines()
    expect("rows of the day", scan["rows"], scan["rows_of_day"])
    return scanned.figures | {"share": scan["files"] / scan["files_of_day"]}


PLAIN = load("a year of orders", inputs.YEAR)
WIDE = load("with five columns and lineage", inputs.YEAR, options=COLUMNS)
ORDERED = load("the same, partitioned by day", inputs.YEAR, options=BY_DAY)
SHUFFLED = load("the same, from shuffled input", inputs.SHUFFLED_YEAR, options=BY_DAY)
ONE_DAY = Trial("a query on one day, in a new process", inputs.SHUFFLED_YEAR, one_day, once=True)

SUITES = [
    Suite(
        "columns",
        (PLAIN, WIDE, ORDERED, SHUFFLED, ONE_DAY),
        (
            Target("Columns and lineage / plain", ratio(WIDE, PLAIN), "at most", 1.15),
            Target("Partitioned, in time order / plain", ratio(ORDERED, PLAIN), "at most", 1.25),
            Target("Partitioned, shuffled / plain", ratio(SHUFFLED, PLAIN), "at most", 2),
            Target("Files a day, shuffled", lambda of: of(SHUFFLED, "files") / DAYS, "at most", 3),
            Target(
                "Files scanned for a day / that day's",
                lambda of: of(ONE_DAY, "share"),
                "at most",
                1,
            ),
        ),
    )
]
