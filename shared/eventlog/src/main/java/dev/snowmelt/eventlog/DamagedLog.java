package dev.snowmelt.eventlog;

/** The log cannot be trusted or cannot be read by this release. Nothing is done on top of it. */
public final class DamagedLog extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DamagedLog(String message) {
        super(message);
    }
}
