package dev.snowmelt.contracts;

import com.fasterxml.jackson.annotation.JsonValue;

/** What a command asks for. */
public enum Action {
    START("start"),
    SYNC("sync"),
    PAUSE("pause"),
    RESUME("resume"),
    REPAIR("repair"),
    RECONCILE("reconcile"),
    CUTOVER_RUN("cutover.run"),
    CUTOVER_FREEZE("cutover.freeze"),
    CUTOVER_FINAL_DELTA("cutover.final-delta"),
    CUTOVER_REPOINT("cutover.repoint"),
    CUTOVER_ROLLBACK("cutover.rollback"),
    CUTOVER_REHEARSE("cutover.rehearse"),
    CUTOVER_CLOSE("cutover.close"),
    CUTOVER_APPROVE("cutover.approve"),
    CUTOVER_TICK("cutover.tick");

    private final String label;

    Action(String label) {
        this.label = label;
    }

    @JsonValue
    public String label() {
        return label;
    }

    /** Whether it needs signatures, where the migration file lists approvers. */
    public boolean needsApproval() {
        return switch (this) {
            case CUTOVER_RUN, CUTOVER_FREEZE, CUTOVER_REPOINT, CUTOVER_ROLLBACK, CUTOVER_CLOSE -> true;
            default -> false;
        };
    }

    /** What a person types after {@code snowmelt}. */
    public String typed() {
        return label.replace('.', ' ');
    }

    public boolean isCutover() {
        return label.startsWith("cutover.");
    }
}
