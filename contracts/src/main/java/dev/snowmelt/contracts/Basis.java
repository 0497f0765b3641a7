package dev.snowmelt.contracts;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a verdict rests on.
 *
 * @param reason why a scan was needed
 * @param fullScanAt when both sides were last scanned, unless that was now
 * @param compared each source column, with how it was compared
 */
public record Basis(
        Method method,
        @Nullable String reason,
        @Nullable Instant fullScanAt,
        Map<String, String> compared,
        List<String> tolerances,
        long bytesBilled) {
    public enum Method {
        /** Both sides were scanned. */
        FULL,
        /** The target was scanned, and equals the log's running digest. */
        TARGET_SCAN,
        /** Nothing was scanned: since the last match, only checked batches have changed the target. */
        CARRIED,
        /** A check of counts, keys and aggregates. */
        AGGREGATES;

        @JsonValue
        public String label() {
            return Json.label(this);
        }
    }
}
