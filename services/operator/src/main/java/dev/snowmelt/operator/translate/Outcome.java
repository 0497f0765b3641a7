package dev.snowmelt.operator.translate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowmelt.sql.translate.Finding;
import dev.snowmelt.sql.translate.Translation;
import java.util.List;

/** What became of one input, as {@code --json} prints it. */
public record Outcome(JsonNode id, Translation.Status status, String sql, List<Finding> findings) {
    public static Outcome of(SqlFile file, String sql, List<Finding> findings) {
        return new Outcome(file.id(), Translation.Status.of(findings), sql, findings);
    }
}
