"""DuckDB, running one query on Parquet files again and again. Prints each run's time and rows.

usage: duckdb_query_peer.py FOLDER THREADS RUNS SQL
"""

import json
import sys
import time

import duckdb

folder, threads, runs, query = sys.argv[1:]
db = duckdb.connect(config={"threads": threads})
db.sql("SET enable_progress_bar=false")
db.read_parquet(f"{folder}/**/*.parquet").create_view("t")
for _ in range(int(runs)):
    started = time.perf_counter()
    rows = db.sql(query).fetchall()
    print(json.dumps({"seconds": time.perf_counter() - started, "rows": rows}))
