package dev.snowmelt.contracts.config;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.TablePattern;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A set of tables that cuts over on its own.
 *
 * @param pointer {@code gs://BUCKET/NAME} or {@code secret:projects/P/secrets/S}
 * @param checks the checks that must pass before the freeze
 * @param smokeTests the checks that must pass inside it
 * @param suspend tasks to suspend, although their text does not show that they write to the wave
 * @param ignore tasks and dependents that the checklist need not ask about
 * @param consumers those that a person must repoint
 */
public record Wave(
        String name,
        List<TablePattern> tables,
        Limits limits,
        String pointer,
        Handover handover,
        List<Channel> notices,
        List<TableName> checks,
        List<Check> smokeTests,
        List<TablePattern> suspend,
        List<TablePattern> ignore,
        List<String> consumers) {
    /** Has the tables that no named wave has. */
    public static final String DEFAULT = "default";

    /** @param retention how long after the repoint the source is kept */
    public record Limits(Duration deadline, Duration maxLag, Duration retention) {}

    /**
     * What the repoint does, beside the pointer.
     *
     * @param iamDelay how long a revoked grant may still work
     */
    public record Handover(
            @Nullable String servingDataset,
            List<String> readers,
            List<String> writers,
            Duration iamDelay,
            List<Channel.Webhook> webhooks) {}

    /** As the log and the events have it: absent for the default wave. */
    public static @Nullable String label(String name) {
        return name.equals(DEFAULT) ? null : name;
    }

    /** Empty if the pointer is a secret. */
    public Optional<String> pointerBucket() {
        return Optional.of(pointer).filter(uri -> uri.startsWith("gs://")).map(uri -> uri.split("/", 4)[2]);
    }

    public List<TableName> smokeTestNames() {
        return smokeTests.stream().map(Check::name).toList();
    }
}
