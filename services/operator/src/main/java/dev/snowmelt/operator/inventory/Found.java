package dev.snowmelt.operator.inventory;

import dev.snowmelt.sql.translate.Finding;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * An object as its definition gives it. Names are lists of parts, and can lack a database or a schema.
 *
 * @param kind as Snowflake spells it, or CLONE, or SCRIPT for a file's loose statements
 * @param schedule a task's, or a dynamic table's lag
 */
public record Found(
        String kind,
        List<String> name,
        String origin,
        Route route,
        String reason,
        Set<List<String>> reads,
        Set<List<String>> writes,
        String schedule,
        String definition) {
    public enum Route {
        AUTOMATIC,
        MANUAL_SQL,
        CLOUD_RUN_REWRITE;

        public String words() {
            return switch (this) {
                case AUTOMATIC -> "automatic";
                case MANUAL_SQL -> "manual SQL";
                case CLOUD_RUN_REWRITE -> "Cloud Run rewrite";
            };
        }
    }

    /** One that has no definition to translate. */
    static Found plain(String kind, List<String> name, String origin, Route route, String reason) {
        return new Found(kind, name, origin, route, reason, Set.of(), Set.of(), "", "");
    }

    static Optional<String> firstObstacle(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.severity() != Finding.Severity.ASSUMED)
                .map(finding -> finding.message() + " " + finding.advice())
                .findFirst();
    }

    Found renamed(List<String> to) {
        return new Found(kind, to, origin, route, reason, reads, writes, schedule, definition);
    }

    /** What tells it from any other. A routine's parameters are part of that. */
    List<Object> identity() {
        return List.of(
                kind,
                name,
                kind.matches("FUNCTION|PROCEDURE")
                        ? definition.toUpperCase(Locale.ROOT).replaceAll("(?s)\\A[^(]*+|RETURNS.*|\\s", "")
                        : "");
    }

    boolean holdsRows() {
        return kind.matches("TABLE|CLONE|(MATERIALIZED )?VIEW|DYNAMIC TABLE");
    }

    /** What many waves use does not tie them together. */
    boolean isShared() {
        return !holdsRows() && !kind.matches("STREAM|TASK|PIPE|PROCEDURE|SCRIPT");
    }

    boolean isScheduled() {
        return kind.equals("TASK") || kind.equals("DYNAMIC TABLE");
    }
}
