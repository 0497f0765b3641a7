package dev.snowmelt.runtime;

import dev.snowmelt.contracts.Event;

/**
 * A service. An event only says where to look: the handler folds the log and does what that calls for, so events may
 * be lost, repeated, late or out of order. It throws only for a fault that a retry can cure.
 */
public interface Handler {
    void onEvent(Event event);

    /** An object has been written to the staging bucket. */
    default void onStagedFile(String name) {}

    /** The same for the incoming bucket, where a name can have several generations. */
    default void onIncomingFile(String name, long generation) {}
}
