package dev.snowmelt.snowflake;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.model.Digest;
import dev.snowmelt.model.plan.ColumnPlan;
import dev.snowmelt.model.plan.RowText;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.proof.Bucketing;
import dev.snowmelt.model.proof.Sieve;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pieces that every scan of source rows is built from. */
final class Scan {
    static final String WEIGHT = Quote.name("SNOWMELT$WEIGHT");
    static final String DIGEST = Quote.name("SNOWMELT$DIGEST");

    private Scan() {}

    /** A row's digest, as a number. */
    static String digest(TablePlan plan) {
        return "TO_NUMBER(UPPER(LEFT(%s, %d)), '%s')"
                .formatted(hex(plan), RowText.SUMMED_DIGITS, "X".repeat(RowText.SUMMED_DIGITS));
    }

    static String hex(TablePlan plan) {
        return "MD5(" + RowText.source(plan.columns(), Quote::name) + ")";
    }

    static String columns(List<ColumnPlan> columns) {
        return columns.stream().map(Scan::column).collect(joining(", "));
    }

    static String column(ColumnPlan column) {
        return Quote.name(column.source().name());
    }

    static String inSieve(TablePlan plan, Sieve sieve) {
        return sieve.condition(buckets -> Bucketing.of(plan).bucket(Scan::column, digest(plan), buckets));
    }

    /** Rows that each count once. */
    static String weighted(TablePlan plan, String from) {
        return "SELECT " + columns(plan.columns()) + ", 1 AS " + WEIGHT + " FROM " + from;
    }

    /** The table as it was at a stream's offset: its rows now, and the stream's with the opposite weight. */
    static String weightedBefore(TablePlan plan, @Nullable String stream) {
        String now = weighted(plan, Quote.table(plan.source()) + filter(plan));
        return stream == null
                ? now
                : "%s\nUNION ALL SELECT %s, IFF(METADATA$ACTION = 'INSERT', -1, 1) AS %s FROM %s%s"
                        .formatted(now, columns(plan.columns()), WEIGHT, stream, filter(plan));
    }

    /** The filter is the user's SQL; it stands on lines of its own in case it ends in a comment. */
    static String filter(TablePlan plan) {
        return plan.where() == null ? "" : " WHERE (\n" + plan.where() + "\n)";
    }

    /** The session's zone is UTC, and an uncast literal would be read in it only by accident. */
    static String at(String timestamp) {
        return " AT(TIMESTAMP => " + Quote.text(timestamp + " +00:00") + "::TIMESTAMP_LTZ)";
    }

    static Digest digestOf(long rows, Row row) {
        return new Digest(rows, row.text("digest").isEmpty() ? "0" : row.text("digest"));
    }
}
