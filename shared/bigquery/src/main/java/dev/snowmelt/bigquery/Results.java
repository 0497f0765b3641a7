package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.FieldValueList;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.proof.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The layout that all results tables share: these columns, and then the keys and values. */
public final class Results {
    public static final String PREFIX = "_snowmelt_";

    /** {@code missing}, {@code extra} or {@code changed}; for a check's groups also {@code within}. */
    public static final String KIND = PREFIX + "kind";

    /** {@code source} or {@code target}. What has changed has one row for each. */
    public static final String SIDE = PREFIX + "side";

    public static final String COPIES = PREFIX + "copies";

    /** The columns that differ, with commas between. */
    public static final String COLUMNS = PREFIX + "columns";

    /** The same in the two rows of what has changed. */
    public static final String PAIR = PREFIX + "pair";

    private static final String DIGEST = PREFIX + "digest";

    private Results() {}

    /** The SQL for each of the shared columns. */
    record Head(String kind, String ofSource, String copies, String columns, String pair, String digest) {
        String select() {
            return "SELECT %s AS %s,\n  IF(%s, 'source', 'target') AS %s, %s AS %s,\n  %s AS %s,\n  %s AS %s, %s AS %s"
                    .formatted(
                            kind, KIND, ofSource, SIDE, copies, COPIES, columns, COLUMNS, pair, PAIR, digest, DIGEST);
        }
    }

    /** The names whose conditions hold, as {@link #COLUMNS} has them. */
    static String namesWhere(Map<String, String> conditions) {
        return conditions.entrySet().stream()
                .map(each -> "IF(" + each.getValue() + ", " + Backtick.text("," + each.getKey()) + ", '')")
                .collect(joining(",\n    ", "SUBSTR(CONCAT(", "), 2)"));
    }

    /** Up to so many rows of each kind that differs, with the two rows of what has changed together. */
    public static String samples(String table, int most) {
        return Stream.of(Tally.Kind.CHANGED, Tally.Kind.MISSING, Tally.Kind.EXTRA)
                .map(kind -> "(SELECT * FROM %s WHERE %s = '%s' ORDER BY %s, %s LIMIT %d)"
                        .formatted(
                                Backtick.name(table),
                                KIND,
                                Json.label(kind),
                                PAIR,
                                SIDE,
                                kind == Tally.Kind.CHANGED ? 2 * most : most))
                .collect(joining("\nUNION ALL "));
    }

    /** It has at most a row for each kind and side, and one for each column, however many rows differ. */
    static TargetQuery<Tally> tally(Jobs jobs, TargetName results) {
        return Statement.reading(
                jobs,
                """
                SELECT %2$s, %3$s, COUNT(*), SUM(%4$s), CAST(COALESCE(SUM(%4$s * %5$s), 0) AS STRING)
                FROM %1$s GROUP BY 1, 2
                UNION ALL
                SELECT 'column', _snowmelt_name, COUNT(*), 0, '0'
                FROM %1$s AS r CROSS JOIN UNNEST(SPLIT(r.%6$s, ',')) AS _snowmelt_name
                WHERE r.%2$s = 'changed' AND r.%3$s = 'source' GROUP BY 2""".formatted(jobs.sql(results), KIND, SIDE, COPIES, RowDigest.number(DIGEST), COLUMNS),
                Results::read);
    }

    private static Tally read(Iterable<FieldValueList> rows) {
        List<Tally.Line> lines = new ArrayList<>();
        Map<String, Long> columns = new TreeMap<>();
        for (FieldValueList row : rows) {
            String kind = row.get(0).getStringValue();
            if (kind.equals("column")) {
                columns.put(row.get(1).getStringValue(), row.get(2).getLongValue());
            } else {
                lines.add(new Tally.Line(
                        Tally.Kind.valueOf(kind.toUpperCase(Locale.ROOT)),
                        row.get(1).getStringValue().equals("source"),
                        row.get(2).getLongValue(),
                        new Digest(row.get(3).getLongValue(), row.get(4).getStringValue())));
            }
        }
        return new Tally(lines, columns);
    }
}
