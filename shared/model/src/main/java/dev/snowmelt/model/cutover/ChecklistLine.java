package dev.snowmelt.model.cutover;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Words;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One line of a cutover's checklist.
 *
 * @param override the reason for which it was passed over
 */
public record ChecklistLine(
        Item item,
        Outcome outcome,
        String evidence,
        @Nullable String remedy,
        @Nullable String override) {
    public enum Item {
        LAG(true),
        PROOF(false),
        REFUSALS(false),
        CHECKS(false),
        PRIVILEGES(false),
        WRITERS(true),
        TARGET_WRITERS(true),
        POLICIES(true),
        DEPENDENTS(true),
        ESTIMATE(true),
        SMOKE_TESTS(false),
        APPROVALS(false),
        /** Only {@code close} asks. */
        CONSUMERS(true);

        private final boolean overridable;

        Item(boolean overridable) {
            this.overridable = overridable;
        }

        /** What is about the data itself, or about being able to thaw, is never passed over. */
        public boolean isOverridable() {
            return overridable;
        }

        @JsonValue
        public String label() {
            return Json.label(this);
        }
    }

    public enum Outcome {
        OK,
        /** It does not hold yet, and a freeze sees to it before it stops any writer. */
        PENDING,
        FAILED,
        OVERRIDDEN
    }

    public static ChecklistLine ok(Item item, String evidence) {
        return new ChecklistLine(item, Outcome.OK, evidence, null, null);
    }

    public static ChecklistLine pending(Item item, String evidence, String remedy) {
        return new ChecklistLine(item, Outcome.PENDING, evidence, remedy, null);
    }

    public static ChecklistLine failed(Item item, String evidence, @Nullable String remedy) {
        return new ChecklistLine(item, Outcome.FAILED, evidence, remedy, null);
    }

    /** Holds unless there are offenders, which are then listed after the words that introduce them. */
    public static ChecklistLine unless(
            Item item, Collection<?> offenders, String introduction, String remedy, String evidence) {
        return offenders.isEmpty()
                ? ok(item, evidence)
                : failed(item, introduction + Words.list(offenders) + ".", remedy);
    }

    public ChecklistLine overriddenBy(@Nullable String reason) {
        return reason != null && outcome == Outcome.FAILED && item.isOverridable()
                ? new ChecklistLine(item, Outcome.OVERRIDDEN, evidence, remedy, reason)
                : this;
    }

    public String sentence() {
        return item.label() + ": " + evidence + (remedy == null ? "" : " " + remedy);
    }
}
