package dev.snowmelt.snowflake;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Query;
import dev.snowmelt.model.ports.SourceScratch;
import dev.snowmelt.model.proof.Rollup;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.proof.ValueKind;
import dev.snowmelt.model.types.SourceType;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results on their way to BigQuery: the rows that may differ, and what a check computes. */
final class Scratch implements SourceScratch {
    private final Sessions sessions;
    private final Stage stage;

    Scratch(Sessions sessions, Stage stage) {
        this.sessions = sessions;
        this.stage = stage;
    }

    /** Of each row it keeps as many copies as its weights add up to, so a row written since the pin drops out. */
    @Override
    public Query<Boolean> saveRows(String name, TablePlan plan, @Nullable String stream, Sieve sieve) {
        // Saving consumes the stream that it reads, so it gets a copy.
        if (stream != null) {
            Batches.createStream(sessions, streamOf(name), plan.source(), Batches.atStream(sessions, stream));
        }
        return save(name, """
                SELECT %1$s FROM (SELECT %1$s, %2$s, %3$s AS %4$s FROM (%5$s) WHERE %6$s)
                QUALIFY ROW_NUMBER() OVER (PARTITION BY %4$s ORDER BY %2$s DESC) <= SUM(%2$s) OVER (PARTITION BY %4$s)""".formatted(
                        Scan.columns(plan.columns()),
                        Scan.WEIGHT,
                        Scan.hex(plan),
                        Scan.DIGEST,
                        Scan.weightedBefore(plan, stream == null ? null : sessions.work(streamOf(name))),
                        Scan.inSieve(plan, sieve)));
    }

    @Override
    public Query<Boolean> saveShape(String name, Check.Side source) {
        return save(name, "SELECT * FROM " + from(source) + " AS s LIMIT 0");
    }

    @Override
    public Query<Boolean> saveRollup(String name, Check.Side source, Rollup rollup) {
        List<String> figures = Stream.of(
                        rollup.groups().stream().map(Scratch::value),
                        Stream.of("COUNT(*)"),
                        rollup.measures().stream().map(Scratch::measure))
                .flatMap(each -> each)
                .toList();
        String groups = IntStream.rangeClosed(1, rollup.groups().size())
                .mapToObj(String::valueOf)
                .collect(joining(", "));
        return save(
                name,
                IntStream.range(0, figures.size())
                                .mapToObj(i -> figures.get(i) + " AS FIGURE_" + i)
                                .collect(joining(",\n  ", "SELECT ", "\nFROM "))
                        + from(source) + " AS s" + (groups.isEmpty() ? "" : " GROUP BY " + groups));
    }

    @Override
    public Query<List<Manifest.DataFile>> unload(String name, TablePlan plan, String prefix) {
        return stage.unload(plan, sessions.work(name), "FALSE", List.of(), prefix);
    }

    /** The stream goes first, so that a late handler cannot save from one that has been consumed. */
    @Override
    public void drop(String name) {
        sessions.rows("DROP STREAM IF EXISTS " + sessions.work(streamOf(name)));
        sessions.rows("DROP TABLE IF EXISTS " + sessions.work(name));
    }

    private Query<Boolean> save(String name, String select) {
        return sessions.query("CREATE TRANSIENT TABLE " + sessions.work(name) + " AS\n" + select, rows -> true);
    }

    private static String streamOf(String name) {
        return name + "_STREAM";
    }

    /** A query is the user's SQL; it stands on lines of its own in case it ends in a comment. */
    private static String from(Check.Side side) {
        return side instanceof Check.Table table
                ? Quote.name(table.parts().toArray(String[]::new))
                : "(\n" + ((Check.Query) side).sql() + "\n)";
    }

    private static String measure(Rollup.Measure measure) {
        String value = value(measure.column());
        return switch (measure.aggregate()) {
            case COUNT -> "COUNT(" + value + ")";
            case COUNT_DISTINCT -> "COUNT(DISTINCT " + value + ")";
            case SUM -> (measure.column().kind() == ValueKind.BOOLEAN ? "COUNT_IF(" : "SUM(") + value + ")";
            case MIN, MAX -> measure.aggregate() + "(" + value + ")";
            case LENGTH -> "SUM(OCTET_LENGTH(" + value + "))";
        };
    }

    /** As BigQuery would hold it: to the microsecond, in UTC, and with no collation. */
    private static String value(Rollup.Column column) {
        SourceType type = column.source().type();
        String value = "s." + Quote.name(column.source().name());
        return switch (type.family()) {
            case TIME -> value + "::TIME(6)";
            case TIMESTAMP_NTZ -> value + "::TIMESTAMP_NTZ(6)";
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> "CONVERT_TIMEZONE('UTC', " + value + ")::TIMESTAMP_NTZ(6)";
            case UUID -> value + "::VARCHAR";
            default -> type.isCollated() ? "COLLATE(" + value + ", '')" : value;
        };
    }
}
