package dev.snowmelt.model.state;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An intake's series, folded.
 *
 * @param run a random id, which keeps its jobs and tables apart from those of an earlier log
 * @param position the number of groups that have been applied
 * @param groups the round's files that are still to be loaded, each group of one shape, by their names under the waiting prefix
 * @param attempt the entry that names the first group's jobs
 * @param splits how often the round has halved a group to find a bad file
 * @param replaying files that were set aside, and are to be taken in again
 * @param sweptUpTo every file from before this has been taken in, whether or not its notification came
 */
public record Arrivals(
        @Nullable String run,
        long position,
        Totals totals,
        List<List<String>> groups,
        long attempt,
        int splits,
        Instant roundAt,
        Map<String, Rejected> aside,
        List<Rejected> replaying,
        Instant sweptUpTo,
        TableState.@Nullable Trouble trouble) {

    public static final Arrivals NEW = new Arrivals(
            null, 0, new Totals(0, 0), List.of(), 0, 0, Instant.EPOCH, Map.of(), List.of(), Instant.EPOCH, null);

    public record Totals(long files, long rows) {}

    /** @param id stands for the file's name and contents */
    public record Rejected(String id, String name, long generation, String cause) {}

    /** The last part of a waiting file's name. */
    public static String idOf(String waiting) {
        return waiting.substring(waiting.lastIndexOf('/') + 1);
    }

    /** Whether there are files that will not get through unless someone acts, or that have been tried again and are not through yet. */
    public boolean isStuck() {
        return !aside.isEmpty() || !replaying.isEmpty() || trouble != null;
    }

    Arrivals started(String id) {
        return new Arrivals(
                id, position, totals, groups, attempt, splits, roundAt, aside, replaying, sweptUpTo, trouble);
    }

    Arrivals round(List<List<String>> taken, Entry.Stamp stamp) {
        return new Arrivals(
                run, position, totals, taken, stamp.number(), 0, stamp.at(), aside, replaying, sweptUpTo, null);
    }

    /** Puts other groups, or none, in the first one's place. */
    Arrivals replacingFirst(List<List<String>> parts, Entry.Stamp stamp) {
        List<List<String>> next =
                Stream.concat(parts.stream(), groups.stream().skip(1)).toList();
        return new Arrivals(
                run,
                position,
                totals,
                next,
                stamp.number(),
                splits + (parts.size() > 1 ? 1 : 0),
                roundAt,
                aside,
                replaying,
                sweptUpTo,
                null);
    }

    Arrivals counting(long files, long rows) {
        return new Arrivals(
                run,
                position + 1,
                new Totals(totals.files() + files, totals.rows() + rows),
                groups,
                attempt,
                splits,
                roundAt,
                aside,
                replaying,
                sweptUpTo,
                trouble);
    }

    Arrivals failed(String message, long nextAttempt, Instant at) {
        TableState.Trouble next = new TableState.Trouble(message, trouble == null ? 1 : trouble.count() + 1, at);
        return new Arrivals(
                run, position, totals, groups, nextAttempt, splits, roundAt, aside, replaying, sweptUpTo, next);
    }

    Arrivals holding(Map<String, Rejected> nextAside, List<Rejected> nextReplaying) {
        return new Arrivals(
                run, position, totals, groups, attempt, splits, roundAt, nextAside, nextReplaying, sweptUpTo, trouble);
    }

    /** The next round need not wait for its time. */
    Arrivals hurried() {
        return new Arrivals(
                run, position, totals, groups, attempt, splits, Instant.EPOCH, aside, replaying, sweptUpTo, trouble);
    }

    Arrivals swept(Instant upTo) {
        return new Arrivals(run, position, totals, groups, attempt, splits, roundAt, aside, replaying, upTo, trouble);
    }
}
