package dev.snowmelt.runtime;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.config.Migration;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Writes each of our log records as one line of the JSON that Cloud Logging takes apart. */
public final class CloudLog extends java.util.logging.Handler implements AutoCloseable {
    private static final Logger OURS = Logger.getLogger("dev.snowmelt");
    private static final String SPECIAL = "logging.googleapis.com/";

    private final Migration migration;
    private final Consumer<String> lines;

    private CloudLog(Migration migration, Consumer<String> lines) {
        this.migration = migration;
        this.lines = lines;
    }

    /** Takes the place of the usual output, until it is closed. */
    public static CloudLog open(Migration migration, Consumer<String> lines) {
        CloudLog log = new CloudLog(migration, lines);
        OURS.setLevel(Metric.LEVEL);
        OURS.setUseParentHandlers(false);
        OURS.addHandler(log);
        return log;
    }

    @Override
    public void publish(LogRecord record) {
        int level = record.getLevel().intValue();
        ObjectNode line = Json.MAPPER
                .createObjectNode()
                .put(
                        "severity",
                        record.getThrown() != null || level > Level.WARNING.intValue()
                                ? "ERROR"
                                : level == Level.WARNING.intValue() ? "WARNING" : "INFO")
                .put("time", record.getInstant().toString())
                .put("message", record.getMessage())
                .put("migration", migration.name());
        Trace.current().ifPresent(trace -> {
            line.put("service", trace.service())
                    .put(SPECIAL + "trace", "projects/" + migration.target().project() + "/traces/" + trace.id())
                    .put(SPECIAL + "spanId", trace.span());
            if (trace.table() != null) {
                line.put("table", trace.table().toString()).put("batch", trace.batch());
            }
        });
        if (record.getParameters() != null && record.getParameters()[0] instanceof Metric.Reading reading) {
            line.setAll(Json.MAPPER.<ObjectNode>valueToTree(reading));
        }
        if (record.getThrown() != null) {
            line.put("stack_trace", Throwables.getStackTraceAsString(record.getThrown()));
        }
        lines.accept(Json.text(line));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        OURS.removeHandler(this);
        OURS.setUseParentHandlers(true);
        OURS.setLevel(null);
    }
}
