package dev.snowmelt.sql.tree;

import java.util.List;

/** A dotted name. Unquoted Snowflake parts are in upper case, as Snowflake resolves them. */
public record Name(List<String> parts, Position at) {
    /** Whether two names can mean one object, where either may lack its database or its schema. */
    public static boolean endAlike(List<String> one, List<String> other) {
        int shared = Math.min(one.size(), other.size());
        return one.subList(one.size() - shared, one.size()).equals(other.subList(other.size() - shared, other.size()));
    }

    public String last() {
        return parts.get(parts.size() - 1);
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
