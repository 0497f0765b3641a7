package dev.snowmelt.model.proof;

import dev.snowmelt.model.Digest;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A results table, counted.
 *
 * @param columns for each column, how many changed rows differ in it
 */
public record Tally(List<Line> lines, Map<String, Long> columns) {
    public enum Kind {
        MISSING,
        EXTRA,
        CHANGED,
        /** A check's group that is within its tolerances. */
        WITHIN
    }

    /** @param digest of the rows that the entries stand for, each as often as it has copies */
    public record Line(Kind kind, boolean ofSource, long entries, Digest digest) {}

    public long entries(Kind kind, boolean ofSource) {
        return lines.stream()
                .filter(line -> line.kind() == kind && line.ofSource() == ofSource)
                .mapToLong(Line::entries)
                .sum();
    }

    public long rows(Kind kind, boolean ofSource) {
        return digest(line -> line.kind() == kind && line.ofSource() == ofSource)
                .rows();
    }

    public Digest ofSide(boolean source) {
        return digest(line -> line.ofSource() == source);
    }

    private Digest digest(Predicate<Line> which) {
        return lines.stream().filter(which).map(Line::digest).reduce(Digest.EMPTY, Digest::plus);
    }
}
