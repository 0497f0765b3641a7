package dev.snowmelt.operator.translate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * One input.
 *
 * @param id a file's path below the folder that was named, or a record's id
 * @param fault why it could not be read
 */
public record SqlFile(
        JsonNode id, String text, Kind kind, @Nullable String fault) {
    public enum Kind {
        SCRIPT,
        /** A line of JSON Lines, which knows nothing of the others. */
        RECORD,
        DBT_MODEL,
        DBT_MACRO,
        /** Any other file of a dbt project. */
        DBT_OTHER
    }

    public static SqlFile script(String name, String text) {
        return new SqlFile(TextNode.valueOf(name), text, Kind.SCRIPT, null);
    }

    public String name() {
        return id.isValueNode() ? id.asText() : id.toString();
    }
}
