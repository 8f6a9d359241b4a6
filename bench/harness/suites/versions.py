"""The orders through spark-submit, on Spark 3.5 and on 4.1."""

import os

from harness import inputs
from harness.data import Source
from harness.model import Suite, Target, Trial, ratio
from harness.programs import CORES, HEAP, PROJECT, Failure, Figures, Programs, expect
from harness.tables import checked


def submitted(version: str, variable: str, jar: str) -> Trial:
    """`variable` names the installation of that Spark."""

    def run(programs: Programs, source: Source) -> Figures:
        home, built = os.environ.get(variable), PROJECT / "target" / jar
        if not home:
            raise Failure(f"{variable} is not set")
        if not built.exists():
            raise Failure(f"{built} is missing; mvn -Pspark-{version} package builds it")
        warehouse = programs.fresh("submitted")
        loaded = programs.run(
            [
                f"{home}/bin/spark-submit",
                *("--master", f"local[{CORES}]", "--driver-memory", HEAP, built),
                *("load", source.path, "--table", "db.t"),
                *("--warehouse", warehouse, "--output", "json"),
            ],
            {"SPARK_HOME": home},
        )
        expect("rows written", loaded.total("rows_written"), source.count)
        return checked(loaded, warehouse, source.count)

    return Trial(f"orders by spark-submit on Spark {version}", inputs.ORDERS, run)


NEW = submitted("4.1", "SPARK_HOME", "docberg.jar")
OLD = submitted("3.5", "SPARK_3_5_HOME", "docberg-spark-3.5.jar")
SUITES = [
    Suite(
        "versions",
        (NEW, OLD),
        (Target("Load on Spark 3.5 / on 4.1", ratio(OLD, NEW), "at most", 1.15),),
    )
]
