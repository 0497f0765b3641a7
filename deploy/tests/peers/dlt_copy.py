"""Copies tables between two DuckDB files through dlt's Arrow path: dlt_copy.py SOURCE TARGET KEY WHERE TABLE..."""

import sys

import dlt
import duckdb

source, target, key, where, *tables = sys.argv[1:]
database = duckdb.connect(source, read_only=True)


def batches(table: str):
    yield from database.cursor().sql(f"SELECT * FROM {table} WHERE {where}").to_arrow_reader(500_000)


hints = {"write_disposition": "merge", "primary_key": key.split(",")} if key else {"write_disposition": "replace"}
dlt.pipeline("bench", pipelines_dir="dlt", destination=dlt.destinations.duckdb(target), dataset_name="copied").run(
    [dlt.resource(batches(table), name=table, **hints) for table in tables], loader_file_format="parquet"
)
