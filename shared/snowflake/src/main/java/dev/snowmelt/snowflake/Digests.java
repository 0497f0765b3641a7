package dev.snowmelt.snowflake;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.ports.Query;
import dev.snowmelt.model.ports.SourceProofs;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Bucketing;
import dev.snowmelt.model.proof.Grouping;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Digests of the source table itself. */
final class Digests implements SourceProofs {
    private final Sessions sessions;
    private final Function<String, Sessions> asRole;

    Digests(Sessions sessions, Function<String, Sessions> asRole) {
        this.sessions = sessions;
        this.asRole = asRole;
    }

    @Override
    public void pin(String pin, TableName table, String stream) {
        Batches.createStream(sessions, pin, table, Batches.atStream(sessions, stream));
    }

    @Override
    public void unpin(String pin) {
        sessions.rows("DROP STREAM IF EXISTS " + sessions.work(pin));
    }

    @Override
    public Query<Digest> digestBefore(TablePlan plan, String stream) {
        return sessions.query(
                "SELECT SUM(%1$s) AS row_count, TO_VARCHAR(SUM(%1$s * %2$s)) AS digest FROM (\n%3$s)"
                        .formatted(Scan.WEIGHT, Scan.digest(plan), Scan.weightedBefore(plan, sessions.work(stream))),
                Digests::read);
    }

    @Override
    public Query<BucketSums> sums(TablePlan plan, @Nullable String stream, Grouping grouping) {
        return sums(sessions, plan, Scan.weightedBefore(plan, stream == null ? null : sessions.work(stream)), grouping);
    }

    /** The buckets come back as one text, which is far cheaper to fetch than a row for each. */
    static Query<BucketSums> sums(Sessions sessions, TablePlan plan, String weightedRows, Grouping grouping) {
        Bucketing bucketing = Bucketing.of(plan);
        return sessions.query(
                """
                SELECT SUM(copies) AS row_count, TO_VARCHAR(SUM(total)) AS digest,
                  LISTAGG(TO_VARCHAR(bucket) || ':' || TO_VARCHAR(copies) || ':' || TO_VARCHAR(total), ' ') AS entries
                FROM (
                  SELECT %1$s AS bucket, SUM(%2$s) AS copies, SUM(%2$s * %3$s) AS total
                  FROM (SELECT %4$s%2$s, %5$s AS %3$s FROM (%6$s) WHERE %7$s)
                  GROUP BY 1)
                WHERE copies <> 0 OR total <> 0""".formatted(
                                bucketing.bucket(Scan::column, Scan.DIGEST, grouping.buckets()),
                                Scan.WEIGHT,
                                Scan.DIGEST,
                                bucketing.key().stream()
                                        .map(column -> Scan.column(column) + ", ")
                                        .collect(joining()),
                                Scan.digest(plan),
                                weightedRows,
                                Scan.inSieve(plan, grouping.within())),
                rows -> new BucketSums(read(rows), rows.get(0).text("entries")));
    }

    @Override
    public Query<Digest> digest(TablePlan plan, @Nullable String at, @Nullable String role) {
        return (role == null ? sessions : asRole.apply(role))
                .query(
                        "SELECT COUNT(*) AS row_count, TO_VARCHAR(SUM(%s)) AS digest FROM %s%s%s"
                                .formatted(
                                        Scan.digest(plan),
                                        Quote.table(plan.source()),
                                        at == null ? "" : Scan.at(at),
                                        Scan.filter(plan)),
                        Digests::read);
    }

    private static Digest read(List<Row> rows) {
        return Scan.digestOf(rows.get(0).number("row_count"), rows.get(0));
    }
}
