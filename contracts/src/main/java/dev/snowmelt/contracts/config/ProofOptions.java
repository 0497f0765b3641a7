package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table is reconciled.
 *
 * @param key the columns that name a row, in place of the primary key
 * @param personal the columns whose values are never shown; null if the migration file does not say
 * @param fullEvery the age at which a proof needs a new full scan
 */
public record ProofOptions(
        List<String> key, @Nullable List<String> personal, Duration fullEvery, Thresholds thresholds) {
    public record Thresholds(
            @Nullable Tolerance differingRows,
            @Nullable Duration lag,
            @Nullable Duration verdictAge) {}

    static ProofOptions of(JsonNode options) {
        JsonNode thresholds = options.path("thresholds");
        return new ProofOptions(
                Nodes.texts(options.path("key")),
                options.has("personal") ? Nodes.texts(options.get("personal")) : null,
                Units.duration(options.path("full_every").asText("7d")),
                new Thresholds(
                        Nodes.optional(thresholds, "differing_rows", Tolerance::parse),
                        Nodes.optional(thresholds, "lag", lag -> Units.duration(lag.asText())),
                        Nodes.optional(thresholds, "verdict_age", age -> Units.duration(age.asText()))));
    }
}
