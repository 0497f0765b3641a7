package dev.snowmelt.sql.translate;

/** Something that a person should know of a translation. */
public record Finding(Severity severity, int line, int column, String message, String advice) {
    public enum Severity {
        /** The meaning is kept if what it says is true, which the text alone does not show. */
        ASSUMED,
        /** The meaning is not kept until a person has acted. */
        REVIEW,
        /** The statement was not translated. */
        REFUSED
    }
}
