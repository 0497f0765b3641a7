package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.Repoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a freeze found before it changed anything, and how far it has come.
 *
 * @param repoint null in a log whose repoint had only a pointer
 * @param script the object in the log's bucket that thaws the source by hand
 * @param inputTransactions those that a drain waits for; null until its inputs are frozen
 * @param drains how often the feeders that consume the wave's streams have been run
 * @param openTransactions those that were open when the last writer had been stopped; null until then
 * @param endedAt when applications were repointed or the source was thawed
 */
public record Freeze(
        Instant begunAt,
        Instant deadline,
        String freezeRole,
        Map<TableName, Access> captured,
        List<Feeder> feeders,
        @Nullable Repoint repoint,
        @Nullable String script,
        @Nullable List<String> inputTransactions,
        int drains,
        @Nullable List<String> openTransactions,
        @Nullable Instant endedAt) {
    Freeze draining(List<String> open, int rounds) {
        return new Freeze(
                begunAt,
                deadline,
                freezeRole,
                captured,
                feeders,
                repoint,
                script,
                open,
                rounds,
                openTransactions,
                endedAt);
    }

    Freeze waitingFor(List<String> open) {
        return new Freeze(
                begunAt,
                deadline,
                freezeRole,
                captured,
                feeders,
                repoint,
                script,
                inputTransactions,
                drains,
                open,
                endedAt);
    }

    Freeze ended(Instant at) {
        return new Freeze(
                begunAt,
                deadline,
                freezeRole,
                captured,
                feeders,
                repoint,
                script,
                inputTransactions,
                drains,
                openTransactions,
                at);
    }

    public long millisUntil(Instant now) {
        return Duration.between(begunAt, requireNonNullElse(endedAt, now)).toMillis();
    }
}
