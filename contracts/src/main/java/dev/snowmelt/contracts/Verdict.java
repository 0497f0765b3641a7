package dev.snowmelt.contracts;

import com.fasterxml.jackson.annotation.JsonValue;

public enum Verdict {
    MATCH,
    MATCH_WITH_WAIVERS,
    /** The best that a check can reach: it compares aggregates, not rows. */
    WITHIN_TOLERANCE,
    DIFFERS,
    NOT_CHECKED;

    public boolean passes() {
        return this != DIFFERS && this != NOT_CHECKED;
    }

    @JsonValue
    public String label() {
        return Json.label(this);
    }
}
