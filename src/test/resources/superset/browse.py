"""Browses the namespace `json` with the calls that Superset makes, and prints what it sees.

usage: browse.py PORT
"""

import sys

from sqlalchemy import MetaData, Table, create_engine, inspect, select, text

engine = create_engine(
    f"hive://127.0.0.1:{sys.argv[1]}",
    connect_args={"configuration": {"set:hiveconf:spark.docberg.hive-listings": "true"}},
)
with engine.connect() as connection:
    inspector = inspect(connection)
    print("schemas:", *sorted(inspector.get_schema_names()))
    print("tables:", *sorted(inspector.get_table_names("json")))
    print("views:", *connection.scalars(text("SHOW VIEWS IN `json`")))
    for name in ("days", "users"):
        columns = inspector.get_columns(name, "json")
        print(f"{name}:", ", ".join(f"{column['name']} {column['type']}" for column in columns))
    users = Table("users", MetaData(), schema="json", autoload_with=connection)
    print("rows:", connection.execute(select(users).limit(100)).all())
    grouped = "SELECT doc:id::string, count(*) FROM json.users GROUP BY 1"
    print("groups:", connection.exec_driver_sql(grouped).all())
