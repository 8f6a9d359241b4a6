"""Every suite, by name."""

from harness.suites import (
    archives,
    changes,
    columns,
    commits,
    documents,
    exports,
    giants,
    growth,
    memory,
    queries,
    ranges,
    typed,
    unattended,
    versions,
)

DEFAULT = [
    *documents.SUITES,
    *growth.SUITES,
    *ranges.SUITES,
    *archives.SUITES,
    *memory.SUITES,
    *exports.SUITES,
    *typed.SUITES,
    *giants.SUITES,
    *queries.SUITES,
    *columns.SUITES,
    *commits.SUITES,
    *changes.SUITES,
    *unattended.SUITES,
    *versions.SUITES,
]

# The headline figures get the most rounds, and the long suites that are not named here get one.
ROUNDS = dict.fromkeys(("orders", "events", "activity", "growth", "ranges", "prices"), 5)
ROUNDS |= dict.fromkeys(("one-record", "archives", "drift", "flatten-again", "versions"), 3)

ALL = {suite.name: suite for suite in [*DEFAULT, documents.OTHERS]}
