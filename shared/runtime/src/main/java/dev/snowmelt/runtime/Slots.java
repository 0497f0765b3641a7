package dev.snowmelt.runtime;

import dev.snowmelt.contracts.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** Bounds the tables that have work in a warehouse. A table whose job outlasts a run keeps its slot for the next. */
final class Slots {
    private static final long LOOK_AGAIN_MILLIS = 1_000;

    private final int size;
    private final Clock clock;
    private final Map<TableName, Instant> heldUntil = new HashMap<>();

    Slots(int size, Clock clock) {
        this.size = size;
        this.clock = clock;
    }

    int size() {
        return size;
    }

    /** Those that hold a slot come first, since the others may have to wait for them. */
    synchronized List<TableName> inOrder(List<TableName> tables) {
        return tables.stream()
                .sorted(Comparator.comparing(table -> !heldUntil.containsKey(table)))
                .toList();
    }

    /** False if none is free in time. */
    synchronized boolean take(TableName table, Instant limit) {
        for (Instant now = clock.instant(); now.isBefore(limit); now = clock.instant()) {
            heldUntil.values().removeIf(now::isAfter);
            if (heldUntil.containsKey(table) || heldUntil.size() < size) {
                heldUntil.put(table, Instant.MAX);
                return true;
            }
            try {
                wait(LOOK_AGAIN_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("interrupted");
            }
        }
        return false;
    }

    /** The slot is not kept for good, because the table's next turn may be another instance's. */
    synchronized void release(TableName table, Duration after) {
        var unused = after.isZero()
                ? heldUntil.remove(table)
                : heldUntil.put(table, clock.instant().plus(after));
        notifyAll();
    }
}
