# The options of the nightly load. The DAG gives the source, the table and the receipt.
action: merge
files: new
damaged-files: skip
on-drift: warn
