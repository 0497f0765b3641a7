package dev.snowmelt.model.state;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.snowmelt.contracts.Approval;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.model.Hashes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a cutover command adds to its entry in the log.
 *
 * @param sentAt when it was published
 * @param overrides lines of the checklist, each with the reason for passing over it
 * @param approvals those that the command uses up or, for {@code approve}, the one that it brings
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Order(
        String wave,
        @Nullable Instant sentAt,
        Map<String, String> overrides,
        List<Signed> approvals,
        @Nullable String consumer) {
    /** In a log from before there were waves. */
    public static final Order PLAIN = new Order(Wave.DEFAULT, null, Map.of(), List.of(), null);

    /** An approval that has been verified with this key. */
    public record Signed(String approver, String publicKey, Approval approval) {
        /** The same for every spelling of one signature. */
        public String identity() {
            return Hashes.brief(publicKey, approval.statement());
        }
    }

    public Order {
        overrides = requireNonNullElse(overrides, Map.of());
        approvals = requireNonNullElse(approvals, List.of());
    }
}
