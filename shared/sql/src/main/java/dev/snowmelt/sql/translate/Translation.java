package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Script;
import java.util.List;
import java.util.Set;

/** A script in GoogleSQL, and what was learnt of each of its statements. */
public record Translation(String sql, List<Statement> statements) {
    public enum Status {
        TRANSLATED,
        REVIEW,
        REFUSED;

        public static Status of(List<Finding> findings) {
            Status status = TRANSLATED;
            for (Finding finding : findings) {
                if (finding.severity() == Finding.Severity.REFUSED) {
                    return REFUSED;
                }
                status = finding.severity() == Finding.Severity.REVIEW ? REVIEW : status;
            }
            return status;
        }
    }

    /** @param reads the tables, views, streams and routines that it uses, as it names them */
    public record Statement(Script.Step step, List<Finding> findings, Set<Name> reads, Set<Name> writes) {}

    /** One that has only these findings to show for its statements. */
    public static Translation of(String sql, List<Finding> findings) {
        return new Translation(
                sql,
                List.of(new Statement(
                        new Script.Step(Position.START, "", new Script.Pass()), findings, Set.of(), Set.of())));
    }

    public List<Finding> findings() {
        return statements.size() == 1
                ? statements.get(0).findings()
                : statements.stream()
                        .flatMap(statement -> statement.findings().stream())
                        .toList();
    }

    public Status status() {
        return Status.of(findings());
    }
}
