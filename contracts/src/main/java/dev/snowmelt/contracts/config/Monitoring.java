package dev.snowmelt.contracts.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What runs by itself during the parallel run. */
public record Monitoring(
        @Nullable Schedule schedule,
        @Nullable Schedule fullSchedule,
        @Nullable Long maxBytesBilled,
        @Nullable Report report) {
    public record Report(Schedule schedule, List<Channel> channels) {}
}
