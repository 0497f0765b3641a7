package dev.snowmelt.contracts;

/** The Pub/Sub topics, without the migration's prefix. */
public enum Topic {
    COMMANDS,
    BATCHES,
    RECONCILE,
    CUTOVER,
    DEAD_LETTERS,
    /** Cloud Storage's notifications for the staging and incoming buckets, where Eventarc does not deliver them. */
    STAGED_FILES
}
