"""Usage: read_day.py CATALOG_DB TABLE. Prints the files and rows of one day, and all files."""

import sys

from pyiceberg.catalog.sql import SqlCatalog

table = SqlCatalog("iceberg", uri=f"sqlite:///{sys.argv[1]}").load_table(sys.argv[2])
day = table.scan(
    row_filter="at >= '2026-03-12T00:00:00+00:00' AND at < '2026-03-13T00:00:00+00:00'",
    selected_fields=("id", "status", "_record_number"),
)
print(len(list(day.plan_files())), "of", len(list(table.scan().plan_files())), "files")
print(day.to_arrow().to_pylist())
