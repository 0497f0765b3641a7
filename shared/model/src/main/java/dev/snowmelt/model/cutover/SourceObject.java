package dev.snowmelt.model.cutover;

import dev.snowmelt.contracts.TableName;
import java.util.Locale;
import java.util.Set;

/**
 * Something in Snowflake that reads or writes tables by itself, as far as its text shows.
 *
 * @param root for a task, the root of its graph, which is what is suspended
 * @param reads every name in its text, which includes some that are no table's
 * @param opaque its text is hidden from us or, as it calls a procedure or builds statements, need not show what it writes
 */
public record SourceObject(
        Kind kind,
        TableName name,
        TableName root,
        boolean running,
        Set<TableName> reads,
        Set<TableName> writes,
        boolean opaque) {
    public enum Kind {
        TASK,
        PIPE,
        DYNAMIC_TABLE,
        VIEW,
        STREAM;

        public String words() {
            return name().replace('_', ' ');
        }
    }

    @Override
    public String toString() {
        return kind.words().toLowerCase(Locale.ROOT) + " " + name;
    }
}
