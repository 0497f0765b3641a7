package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import java.util.Set;
import java.util.stream.Stream;

/** A stream becomes a view of what its table has gained and lost against a copy, which each consumer renews. */
record Streams(Work work) {
    private static final String DEFINITION = """
            %4$s;
            %1$s AS
            SELECT one.*, IF(copies > 0, 'INSERT', 'DELETE') AS METADATA_ACTION
            FROM (
              SELECT ANY_VALUE(_row) AS one, SUM(_sign) AS copies
              FROM (
                SELECT _now AS _row, 1 AS _sign FROM %2$s AS _now
                UNION ALL
                SELECT _then, -1 FROM %3$s AS _then
              )
              GROUP BY TO_JSON_STRING(_row)
            )
            CROSS JOIN UNNEST(GENERATE_ARRAY(1, ABS(copies)))""";

    String define(Ddl.CreateStream create) {
        Name name = create.header().name();
        if (isSet(create, "APPEND_ONLY") || isSet(create, "INSERT_ONLY")) {
            work.review(
                    "This shows an updated row as a new one, which an append-only stream would not.",
                    "If the table takes updates, use BigQuery's APPENDS function.");
        }
        work.assume(
                "It has become a view of what differs from a copy of its table. Each read scans both, and has METADATA$ACTION alone.",
                "For a large table, use an incremental model.");
        Shape shape = work.catalog.table(create.table()) instanceof Catalog.Table table ? table.shape() : Shape.OPEN;
        work.catalog.define(name, new Catalog.Stream(create.table(), new Shape(shape.columns(), true)));
        work.reads.add(create.table());
        String table = work.object(create.table());
        String copy = work.object(copyOf(name));
        return DEFINITION.formatted(
                Definitions.head("VIEW", create.header(), work.object(name)),
                table,
                copy,
                Definitions.head("TABLE", create.header(), copy)
                        + (isSet(create, "SHOW_INITIAL_ROWS")
                                ? " LIKE " + table
                                : " AS\nSELECT * FROM " + table
                                        + new Sources(work, new Scope(null)).asOf(create.at())));
    }

    /** In one transaction, so that the copy is of the very rows that the statement saw. */
    String consuming(String statement, Set<Name> read, boolean inTransaction) {
        StringBuilder renewals = new StringBuilder();
        for (Name name : read) {
            if (work.catalog.table(name) instanceof Catalog.Stream stream) {
                renewals.append(";\nTRUNCATE TABLE %1$s;\nINSERT INTO %1$s SELECT * FROM %2$s"
                        .formatted(work.object(copyOf(name)), work.object(stream.table())));
            }
        }
        if (renewals.isEmpty()) {
            return statement;
        }
        if (inTransaction || statement.startsWith("CREATE")) {
            work.review(
                    "This consumes a stream where BigQuery cannot do so in the same step.",
                    "After it, make the stream's _SEEN table a copy of its table again.");
            return statement;
        }
        return "BEGIN TRANSACTION;\n" + statement + renewals + ";\nCOMMIT TRANSACTION";
    }

    private static Name copyOf(Name stream) {
        return new Name(
                Stream.concat(Definitions.schemaOf(stream).stream(), Stream.of(stream.last() + "_SEEN"))
                        .toList(),
                stream.at());
    }

    private static boolean isSet(Ddl.CreateStream create, String option) {
        return create.options().get(option) instanceof Expr.Literal flag
                && flag.text().equalsIgnoreCase("TRUE");
    }
}
