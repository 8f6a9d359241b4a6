"""Usage: spark_day_peer.py DAY. Queries one day of iceberg.db.t, and prints the scan's metrics."""

import json
import sys
from typing import Any

from pyspark.sql import SparkSession

day = sys.argv[1]
spark = SparkSession.builder.config("spark.sql.session.timeZone", "UTC").getOrCreate()
query: Any = spark.sql(
    "SELECT id FROM iceberg.db.t WHERE at >= date(:day) AND at < date(:day) + 1", {"day": day}
)
rows = len(query.collect())
metrics = query._jdf.queryExecution().executedPlan().collectLeaves().head().metrics()
(stored,) = spark.sql(
    "SELECT count(*), sum(record_count) FROM iceberg.db.t.files WHERE partition.at_day = :day",
    {"day": day},
).collect()
scanned = metrics.apply("resultDataFiles").value()
print(
    json.dumps(
        {"files": scanned, "rows": rows, "files_of_day": stored[0], "rows_of_day": stored[1]}
    )
)
