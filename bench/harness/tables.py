"""Checks what a run committed, from the table's own metadata rather than the program's word."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness.programs import Failure, Figures, Run, expect


@dataclass(frozen=True)
class Snapshot:
    id: int
    data_files: int
    rows: int
    bytes: int
    equality_deletes: int


def current_snapshot(warehouse: Path, table: str = "t") -> Snapshot:
    """Of a table in the namespace `db`."""
    versions = list((warehouse / "db" / table / "metadata").glob("*.metadata.json"))
    if not versions:
        raise Failure(f"the table db.{table} was not made")
    metadata = json.loads(max(versions, key=lambda file: file.stat().st_mtime_ns).read_text())
    for snapshot in metadata.get("snapshots", []):
        if snapshot["snapshot-id"] == metadata["current-snapshot-id"]:
            summary = snapshot["summary"]
            return Snapshot(
                id=snapshot["snapshot-id"],
                data_files=int(summary["total-data-files"]),
                rows=int(summary["total-records"]) - int(summary["total-position-deletes"]),
                bytes=int(summary["total-files-size"]),
                equality_deletes=int(summary["total-equality-deletes"]),
            )
    raise Failure(f"nothing was committed to db.{table}")


def checked(run: Run, warehouse: Path, rows: int, table: str = "t") -> Figures:
    """The run's figures and the table's size, once the table is known to have so many rows."""
    snapshot = current_snapshot(warehouse, table)
    expect(f"rows in db.{table}", snapshot.rows, rows)
    return run.figures | {"bytes": snapshot.bytes, "files": snapshot.data_files}
