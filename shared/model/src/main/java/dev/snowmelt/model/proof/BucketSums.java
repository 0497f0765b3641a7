package dev.snowmelt.model.proof;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.snowmelt.model.Digest;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * One scan's result. It is read only as far as the total unless the two sides differ.
 *
 * @param entries {@code bucket:rows:sum} for each bucket that has rows, with spaces between
 */
public record BucketSums(Digest total, String entries) {
    /** The buckets that differ, and how many rows the source has in them. */
    public record Suspects(Sieve sieve, long sourceRows) {}

    /** Call it on the source's sums. If too many buckets differ to be listed, all that were scanned are suspect. */
    public Suspects against(BucketSums target, Grouping grouping) {
        Set<String> ours = parsed();
        SortedSet<Long> differing = new TreeSet<>();
        long rows = 0;
        for (String entry : Sets.symmetricDifference(ours, target.parsed())) {
            List<String> figures = Splitter.on(':').splitToList(entry);
            differing.add(Long.valueOf(figures.get(0)));
            rows += ours.contains(entry) ? Long.parseLong(figures.get(1)) : 0;
        }
        return differing.size() > Sieve.MOST_KEPT
                ? new Suspects(grouping.within(), total.rows())
                : new Suspects(new Sieve(grouping.buckets(), List.copyOf(differing)), rows);
    }

    private Set<String> parsed() {
        return Sets.newHashSet(Splitter.on(' ').omitEmptyStrings().split(entries));
    }
}
