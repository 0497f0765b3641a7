package dev.snowmelt.model.proof;

import java.util.List;
import java.util.Optional;

/** One scan's buckets, and the rows that it looks at. */
public record Grouping(long buckets, Sieve within) {
    /** Primes, so that keys in even steps still spread. The last bounds the memory that a scan's result takes. */
    private static final List<Long> SIZES = List.of(61L, 1_021L, 16_381L, 65_521L);

    private static final long MOST_BUCKETS = SIZES.get(SIZES.size() - 1);
    private static final long ROWS_IN_BUCKET = 64;

    /** A second scan that would spare less than this factor is not worth its cost. */
    private static final long LEAST_GAIN = 4;

    public static Grouping of(long rows) {
        return new Grouping(
                SIZES.stream()
                        .filter(size -> size * ROWS_IN_BUCKET >= rows)
                        .findFirst()
                        .orElse(MOST_BUCKETS),
                Sieve.ALL);
    }

    /** Splits each of a sieve's buckets, into no more buckets in all than a first scan has. */
    public static Optional<Grouping> splitting(Sieve sieve) {
        List<Long> kept = sieve.kept();
        long parts = kept == null || kept.isEmpty() ? 0 : MOST_BUCKETS / kept.size();
        return parts < LEAST_GAIN ? Optional.empty() : Optional.of(new Grouping(sieve.buckets() * parts, sieve));
    }
}
