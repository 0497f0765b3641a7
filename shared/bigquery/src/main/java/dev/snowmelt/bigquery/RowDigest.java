package dev.snowmelt.bigquery;

import dev.snowmelt.model.plan.RowText;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.proof.Bucketing;
import dev.snowmelt.model.proof.Sieve;
import java.util.function.UnaryOperator;

/** A target row's digest in GoogleSQL. */
final class RowDigest {
    private RowDigest() {}

    /** All 32 hex digits, which is what rows are matched by. */
    static String hex(TablePlan plan, UnaryOperator<String> reference) {
        return "TO_HEX(MD5(" + RowText.target(plan.columns(), reference) + "))";
    }

    /** The number that is summed. Sums pass INT64 from the ninth row on. */
    static String number(String hex) {
        return "CAST(" + integer(hex) + " AS BIGNUMERIC)";
    }

    static String integer(String hex) {
        return "CAST(CONCAT('0x', SUBSTR(%s, 1, %d)) AS INT64)".formatted(hex, RowText.SUMMED_DIGITS);
    }

    /** @param digest the SQL for a row's digest as an integer */
    static String bucket(TablePlan plan, UnaryOperator<String> reference, String digest, long buckets) {
        return "CAST(" + Bucketing.of(plan).bucket(column -> reference.apply(column.name()), digest, buckets)
                + " AS INT64)";
    }

    static String inSieve(TablePlan plan, UnaryOperator<String> reference, Sieve sieve) {
        return sieve.condition(buckets -> bucket(plan, reference, integer(hex(plan, reference)), buckets));
    }

    /** Columns are always qualified, since one may be named like its table or like an alias in the digest. */
    static UnaryOperator<String> columnsOf(String alias) {
        return column -> alias + "." + Backtick.name(column);
    }
}
