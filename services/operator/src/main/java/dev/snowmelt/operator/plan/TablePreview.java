package dev.snowmelt.operator.plan;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Units;
import dev.snowmelt.model.plan.ColumnPlan;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.operator.view.Terminal;
import dev.snowmelt.runtime.Refusals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table in {@code plan}'s report. A refused table has only its message and its size. */
public record TablePreview(
        TableName table,
        String state,
        @Nullable String message,
        long rows,
        long bytes,
        @Nullable String target,
        @Nullable String follows,
        List<Column> columns,
        List<String> key,
        @Nullable Boolean keyIsUnique,
        TablePlan.@Nullable Partitioning partitioning,
        List<String> clustering,
        List<String> waivers,
        @Nullable String ddl,
        @Nullable Cost cost) {

    public record Column(String source, String sourceType, String name, String type, String why) {
        public static Column of(TablePlan.Field field) {
            SourceTable.Column source = field.column().source();
            return new Column(
                    source.name(),
                    source.type().text(),
                    field.name(),
                    field.route().stored().sql(),
                    field.isCompanion() ? "" : field.column().why());
        }
    }

    static TablePreview refused(TableName name, @Nullable SourceTable table, String cause) {
        return new TablePreview(
                name,
                "refused",
                Refusals.message(name, cause),
                table == null ? 0 : table.rows(),
                table == null ? 0 : table.bytes(),
                null,
                null,
                List.of(),
                List.of(),
                null,
                null,
                List.of(),
                List.of(),
                null,
                null);
    }

    static TablePreview planned(SourceTable table, long rows, boolean streamed, TablePlan plan, String ddl, Cost cost) {
        return new TablePreview(
                table.name(),
                "planned",
                null,
                rows,
                table.bytes(),
                plan.target().toString(),
                streamed ? "stream" : "snapshots",
                plan.fields().stream().map(Column::of).toList(),
                plan.key().stream().map(ColumnPlan::name).toList(),
                plan.uniqueKey(),
                plan.partitioning(),
                plan.clustering(),
                plan.waivers(),
                ddl,
                cost);
    }

    void print(Terminal terminal) {
        if (message != null) {
            terminal.say(message + "\n");
            return;
        }
        terminal.say(table + " -> " + target + ": " + Words.count(rows) + " rows, " + Units.size(bytes)
                + ", followed by " + ("stream".equals(follows) ? "a stream" : "repeated snapshots"));
        terminal.table(
                "  ",
                columns.stream()
                        .map(column -> List.of(
                                column.source(),
                                column.sourceType(),
                                "-> " + column.name(),
                                column.type(),
                                column.why()))
                        .toList());
        terminal.say("  key: "
                + (key.isEmpty()
                        ? "none"
                        : String.join(", ", key)
                                + (Boolean.TRUE.equals(keyIsUnique)
                                        ? " (unique)"
                                        : " (NOT unique; every copy is kept)"))
                + "; partitioned by: "
                + (partitioning == null ? "nothing" : partitioning.column() + " " + Json.label(partitioning.grain()))
                + "; clustered by: " + (clustering.isEmpty() ? "nothing" : String.join(", ", clustering)));
        waivers.forEach(waiver -> terminal.say("  waived: " + waiver));
        terminal.say(cost == null ? "" : "  " + cost.sentence() + "\n");
    }
}
