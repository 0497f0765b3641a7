package dev.snowmelt.contracts;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;

/** A Snowflake table, each part spelled as the catalog has it. */
public record TableName(String database, String schema, String table) implements Comparable<TableName> {
    @JsonCreator
    public static TableName parse(String text) {
        List<NamePart> parts = NamePart.split(text);
        if (parts.size() != 3) {
            throw new IllegalArgumentException("'" + text + "' is not of the form DATABASE.SCHEMA.TABLE");
        }
        return new TableName(
                parts.get(0).text(), parts.get(1).text(), parts.get(2).text());
    }

    @JsonValue
    @Override
    public String toString() {
        return NamePart.spell(database) + "." + NamePart.spell(schema) + "." + NamePart.spell(table);
    }

    @Override
    public int compareTo(TableName other) {
        return toString().compareTo(other.toString());
    }
}
