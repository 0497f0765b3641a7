package dev.snowmelt.contracts;

import com.fasterxml.jackson.annotation.JsonValue;

/** Where a cutover stands. */
public enum Phase {
    READY,
    /** Catching up while the source still takes writes, so that the freeze covers only the last of them. */
    CATCHING_UP,
    FREEZING,
    FROZEN,
    APPLYING_FINAL_DELTA,
    FINAL_DELTA_APPLIED,
    VERIFIED,
    REPOINTING,
    REPOINTED,
    /** Pointing applications back at Snowflake, which is still frozen. */
    UNPOINTING,
    THAWING,
    /** There is no way back. The source stays frozen. */
    CLOSED;

    /** Whether the deadline may still thaw the source. */
    public boolean isTimed() {
        return compareTo(FREEZING) >= 0 && compareTo(VERIFIED) <= 0;
    }

    /** Whether the target has been handed to applications, so that no batch may reach it. */
    public boolean isHandedOver() {
        return this == REPOINTING || this == REPOINTED || this == UNPOINTING || this == CLOSED;
    }

    @JsonValue
    public String label() {
        return Json.label(this);
    }
}
