package dev.snowmelt.sql.translate;

import dev.snowmelt.sql.SqlException;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Script;
import java.util.Map;
import java.util.Optional;

/** What to do about a statement that has no translation. */
final class Advice {
    private static final Map<String, String> BY_HEAD = Map.of(
            ".*POLICY|.* TAG", "Rebuild it as a row access policy or as policy tags, before anyone may read the table.",
            "GRANT|REVOKE|.* (ROLE|USER|SHARE)",
                    "BigQuery grants IAM roles to users and groups. Give those in Terraform.",
            "COPY|PUT|GET|LIST|REMOVE|.* (PIPE|STAGE|FILE FORMAT|EXTERNAL TABLE|ICEBERG TABLE)",
                    "Load files with `incoming` in the migration file or with LOAD DATA, and write them with EXPORT DATA.",
            ".* SEQUENCE",
                    "BigQuery has no sequences. Use GENERATE_UUID(), or ROW_NUMBER() above the table's largest key.",
            ".* (WAREHOUSE|ACCOUNT|SESSION|INTEGRATION|DATABASE)",
                    "BigQuery has nothing like it. Remove it, or set it on the project or the reservation.",
            "SHOW|DESCRIBE|DESC", "Query BigQuery's INFORMATION_SCHEMA.",
            "ALTER (TASK|STREAM|DYNAMIC TABLE)|EXECUTE", "Do this in the scheduler that takes the task over.");

    private Advice() {}

    static Finding of(SqlException fault) {
        return new Finding(
                Finding.Severity.REFUSED,
                fault.at().line(),
                fault.at().column(),
                "It cannot be read: " + Secrets.hide(fault.problem()) + ".",
                "Correct it, or write it by hand if Snowflake takes it.");
    }

    static Finding of(Script.Unparsed statement, Position start) {
        return known(statement.head(), start)
                .orElseGet(() -> of(new SqlException(statement.at(), statement.problem())));
    }

    static Finding of(String head, Position at) {
        return known(head, at).orElseGet(() -> refusal(head, "Write it by hand.", at));
    }

    private static Optional<Finding> known(String head, Position at) {
        return BY_HEAD.entrySet().stream()
                .filter(kind -> head.matches(kind.getKey()))
                .findFirst()
                .map(kind -> refusal(head, kind.getValue(), at));
    }

    private static Finding refusal(String head, String advice, Position at) {
        return new Finding(
                Finding.Severity.REFUSED, at.line(), at.column(), head + " has no counterpart in GoogleSQL.", advice);
    }
}
