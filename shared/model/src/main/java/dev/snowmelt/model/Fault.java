package dev.snowmelt.model;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * A warehouse call failed. The message holds codes and ids only, and there is no cause: the engines' own texts
 * quote row values.
 */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** No answer came, so the statement or job may still take effect. */
        UNKNOWN_OUTCOME,
        /** It ended without effect, and may succeed later. */
        TRANSIENT,
        DENIED,
        /** The object is not there, or the role may not see it. */
        MISSING,
        EXISTS,
        /** Snowflake no longer has, or never had, the changes that were asked for. */
        HISTORY_GONE,
        /** The statement does not fit the object or its data. */
        INVALID,
        /** The statement needs more than its cap, or than the engine gives. */
        TOO_LARGE,
        /** A file's cell cannot be read exactly. The message is its column's number and the name of the flaw. */
        UNREADABLE,
        /** The target's position was not the expected one. */
        FENCED,
        /** The target lacks a row that a batch removes. */
        DIVERGED,
        /** Rows about to be stored do not have the digest that Snowflake gave them. */
        ALTERED
    }

    private final Kind kind;

    public Fault(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    public Kind kind() {
        return kind;
    }

    public boolean is(Kind... kinds) {
        return List.of(kinds).contains(kind);
    }

    /** Whether the same statement would fail in the same way. */
    public boolean isLasting() {
        return !is(Kind.UNKNOWN_OUTCOME, Kind.TRANSIENT);
    }

    /** Whether the statement or job is known to be over, so that another attempt cannot double it. */
    public boolean hasEnded() {
        return kind != Kind.UNKNOWN_OUTCOME;
    }
}
