"""sqlfluff parses each Snowflake statement that the tests made the product send."""

import json
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from sqlfluff.core import FluffConfig, Linter

LINTER = Linter(
    config=FluffConfig(
        overrides={"dialect": "snowflake", "templater": "raw", "max_parse_depth": 0, "max_parse_nodes": 0}
    )
)


def problems(sql: str) -> list[str]:
    # sqlfluff's grammar has CLONE with TRANSIENT and CLONE with AT, but not with both. Doctor tries that form.
    sql = re.sub(r"^CREATE TRANSIENT (TABLE \S+ CLONE )", r"CREATE \1", sql)
    # Its grammar lacks SHOW DYNAMIC TABLES, whose clauses are those of SHOW TABLES.
    sql = re.sub(r"^SHOW DYNAMIC TABLES ", "SHOW TABLES ", sql)
    return [violation.desc()[:300] for violation in LINTER.parse_string(sql + "\n").violations]


def shape(sql: str) -> str:
    """The same for statements that differ only in their names, texts and numbers."""
    return re.sub(r"\"(?:[^\"]|\"\")*\"|'(?:[^'\\]|\\.|'')*'|\d+", "?", sql)


def main(folder: Path) -> int:
    sys.setrecursionlimit(20_000)
    assert problems("COPY INTO @s FROM (SELECT 1) HEADDER = TRUE"), "sqlfluff accepts a misspelt option"
    sent = [json.loads(line) for file in folder.glob("*.jsonl") for line in file.read_text().split("\n") if line]
    statements = list({shape(each["sql"]): each["sql"] for each in sent if each["dialect"] == "snowflake"}.values())
    assert len(statements) > 50, "too few statements were recorded; run ./mvnw verify first"
    with ProcessPoolExecutor() as pool:
        failed = [(sql, found) for sql, found in zip(statements, pool.map(problems, statements)) if found]
    for sql, found in failed:
        print(sql[:600], *found, "", sep="\n")
    print(f"sqlfluff: {len(statements) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
