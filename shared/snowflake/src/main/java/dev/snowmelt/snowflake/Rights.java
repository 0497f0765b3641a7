package dev.snowmelt.snowflake;

import com.google.common.base.Suppliers;
import dev.snowmelt.contracts.TablePattern;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.SnowflakeSettings;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What our role holds, itself or through the roles below it, and what it lacks. */
final class Rights {
    /** A wildcard matches all of these, but a grant on TABLES covers only the first. */
    private static final List<String> TABLE_TYPES =
            List.of("TABLE", "DYNAMIC TABLE", "EXTERNAL TABLE", "ICEBERG TABLE");

    private final Sessions sessions;
    private final String role;
    private final Supplier<Map<String, List<Row>>> byRole;

    Rights(Sessions sessions, String role) {
        this.sessions = sessions;
        this.role = role;
        byRole = Suppliers.memoize(() -> read(sessions, role));
    }

    private static Map<String, List<Row>> read(Sessions sessions, String role) {
        Map<String, List<Row>> found = new HashMap<>();
        Deque<String> waiting = new ArrayDeque<>(List.of(role, "PUBLIC"));
        while (!waiting.isEmpty()) {
            String next = waiting.pop();
            if (!found.containsKey(next)) {
                List<Row> held = sessions.rows("SHOW GRANTS TO ROLE " + Quote.name(next));
                found.put(next, held);
                held.stream()
                        .filter(row -> row.text("granted_on").equals("ROLE")
                                && row.text("privilege").equals("USAGE"))
                        .forEach(row -> waiting.add(Grants.unquoted(row.text("name"))));
            }
        }
        return found;
    }

    boolean includes(String other) {
        return byRole.get().containsKey(other);
    }

    /** @param object its quoted name, or null for any */
    boolean holds(String privilege, String kind, @Nullable String object) {
        return byRole.get().values().stream()
                .flatMap(List::stream)
                .filter(row -> row.text("granted_on").replace('_', ' ').equals(kind)
                        && (object == null || row.text("name").replace("\"", "").equals(object.replace("\"", ""))))
                .anyMatch(row -> row.text("privilege").equals(privilege)
                        || row.text("privilege").equals("OWNERSHIP"));
    }

    /** A table that the role cannot see is not even listed, and a rebuilt one loses its grants: so whole schemas are granted. */
    List<String> missing(Migration migration) {
        SnowflakeSettings settings = migration.source();
        Set<String> statements = new LinkedHashSet<>();
        need(statements, "USAGE", "WAREHOUSE", Quote.name(settings.warehouse()));
        need(statements, "USAGE", "INTEGRATION", Quote.name(settings.storageIntegration()));
        need(statements, "USAGE", "DATABASE", Quote.name(settings.database()));
        Stream.of("USAGE", "CREATE TABLE", "CREATE STREAM", "CREATE STAGE")
                .forEach(privilege -> need(statements, privilege, "SCHEMA", sessions.workSchema()));
        for (TablePattern pattern : migration.tables()) {
            need(statements, "USAGE", "DATABASE", Quote.name(pattern.database().resolved()));
        }
        for (Catalog.Schema found : new Catalog(sessions).schemas(migration)) {
            String schema = found.sql();
            need(statements, "USAGE", "SCHEMA", schema);
            Set<String> readable = futureReads(schema);
            for (String type : TABLE_TYPES) {
                // With MANAGE GRANTS a table that the role cannot read is still listed, and refused by name.
                if (!readable.contains(type) || !holds("MANAGE GRANTS", "ACCOUNT", null)) {
                    Stream.of("ALL", "FUTURE")
                            .limit(readable.contains(type) ? 1 : 2)
                            .forEach(which -> statements.add("GRANT SELECT ON %s %sS IN SCHEMA %s TO ROLE %s;"
                                    .formatted(which, type, schema, Quote.name(role))));
                }
            }
        }
        return List.copyOf(statements);
    }

    /** What stopping, draining and resuming these takes. */
    List<String> missingFor(List<Feeder> feeders) {
        Set<String> statements = new LinkedHashSet<>();
        for (Feeder feeder : feeders) {
            Stream.concat(Stream.of(feeder.name()), feeder.drains().stream()).forEach(object -> {
                need(statements, "USAGE", "DATABASE", Quote.name(object.database()));
                need(statements, "USAGE", "SCHEMA", Quote.name(object.database(), object.schema()));
            });
            need(statements, "OPERATE", feeder.kind().words(), Quote.table(feeder.name()));
            if (feeder.kind() != SourceObject.Kind.TASK) {
                need(statements, "MONITOR", feeder.kind().words(), Quote.table(feeder.name()));
            }
            feeder.drains().forEach(stream -> need(statements, "SELECT", "STREAM", Quote.table(stream)));
        }
        return List.copyOf(statements);
    }

    /** The types of object that the role can read once they are created. */
    private Set<String> futureReads(String schema) {
        try {
            return sessions.rows("SHOW FUTURE GRANTS IN SCHEMA " + schema).stream()
                    .filter(row -> row.text("privilege").equals("SELECT")
                            && includes(Grants.unquoted(row.text("grantee_name"))))
                    .map(row -> row.text("grant_on").replace('_', ' '))
                    .collect(Collectors.toSet());
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.MISSING, Fault.Kind.DENIED)) {
                return Set.of();
            }
            throw fault;
        }
    }

    private void need(Set<String> statements, String privilege, String kind, String object) {
        if (!holds(privilege, kind, object)) {
            statements.add("GRANT " + privilege + " ON " + kind + " " + object + " TO ROLE " + Quote.name(role) + ";");
        }
    }
}
