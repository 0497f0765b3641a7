package dev.snowmelt.model;

import dev.snowmelt.contracts.Payload;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * The count and summed row digests of a multiset of rows. Removed rows count negative, so the digest of a table
 * plus that of a batch is the digest of the table after the batch.
 */
public record Digest(long rows, String sum) {
    public static final Digest EMPTY = new Digest(0, "0");

    /** The sum is decimal text, because JSON readers round wide numbers. */
    public Digest {
        sum = new BigDecimal(sum).toBigIntegerExact().toString();
    }

    public Payload.Side side(String queryId) {
        return new Payload.Side(rows, sum, queryId);
    }

    public Digest minus(Digest other) {
        return plus(new Digest(-other.rows, new BigInteger(other.sum).negate().toString()));
    }

    public Digest plus(Digest other) {
        return new Digest(
                rows + other.rows,
                new BigInteger(sum).add(new BigInteger(other.sum)).toString());
    }
}
