package dev.snowmelt.orchestrator;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.runtime.Turn;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What this instance has seen of its tables. It is lost with the instance, which costs a look and errs on the thrifty side. */
final class Looks {
    private final Map<TableName, Instant> lookedAt = new ConcurrentHashMap<>();
    private final Set<TableName> idle = ConcurrentHashMap.newKeySet();

    Instant last(TableName table) {
        return lookedAt.getOrDefault(table, Instant.EPOCH);
    }

    void looked(TableName table, Instant now) {
        lookedAt.put(table, now);
    }

    /** The day's load jobs are shared among the tables that are not known to have gone a day without changes. */
    double share(Turn turn, int loadJobsPerDay, Instant now) {
        boolean busy = turn.state().watch().outlay().since().isAfter(now.minus(Duration.ofDays(1)));
        var unused = busy ? idle.remove(turn.table()) : idle.add(turn.table());
        return (double) loadJobsPerDay / Math.max(1, turn.migration().tables().size() - idle.size());
    }
}
