package dev.snowmelt.snowflake;

import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.ports.SourceAccess;
import dev.snowmelt.model.state.Access;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ownership and grants on source tables. */
final class Grants implements SourceAccess {
    private final Sessions sessions;
    private final Sessions overseer;
    private final String role;
    private final Rights rights;

    Grants(Sessions sessions, Sessions overseer, String role) {
        this.overseer = overseer;
        this.sessions = sessions;
        this.role = role;
        rights = new Rights(sessions, role);
    }

    @Override
    public Access read(TableName table) {
        Access.Grantee owner = null;
        List<Access.Grant> grants = new ArrayList<>();
        for (Row row : sessions.rows("SHOW GRANTS ON TABLE " + Quote.table(table))) {
            Access.Grantee grantee = new Access.Grantee(row.text("granted_to"), unquoted(row.text("grantee_name")));
            if (row.text("privilege").equals("OWNERSHIP")) {
                owner = grantee;
            } else {
                grants.add(new Access.Grant(
                        row.text("privilege"), grantee, row.flag("grant_option"), row.flag("is_inherited")));
            }
        }
        if (owner == null) {
            throw new Fault(
                    Fault.Kind.DENIED, "SHOW GRANTS names no owner of " + table + ". Give the role MANAGE GRANTS.");
        }
        return new Access(owner, grants.stream().distinct().toList());
    }

    /** A fence is an empty table. Describing it fails once it is dropped, and that ends the block. */
    @Override
    public void change(String fence, List<SourceChange> changes) {
        String block = Stream.concat(
                        Stream.of("DESCRIBE TABLE " + sessions.work(fence)),
                        changes.stream().map(Changes::sql))
                .collect(joining("; ", "BEGIN ", "; END"));
        try {
            sessions.rows("EXECUTE IMMEDIATE " + Quote.text(block));
        } catch (Fault fault) {
            throw fault.is(Fault.Kind.MISSING)
                            && sessions.workObjects("TABLES", fence).isEmpty()
                    ? new Fault(Fault.Kind.FENCED, "The cutover has moved on.")
                    : fault;
        }
    }

    @Override
    public void raiseFence(String fence) {
        sessions.rows("CREATE TRANSIENT TABLE IF NOT EXISTS " + sessions.work(fence) + " (UNUSED BOOLEAN)");
    }

    @Override
    public void lowerFences(String prefix, Predicate<String> which) {
        sessions.workObjects("TABLES", prefix).stream()
                .filter(which)
                .forEach(fence -> sessions.rows("DROP TABLE IF EXISTS " + sessions.work(fence)));
    }

    @Override
    public String statement(SourceChange change) {
        return Changes.sql(change) + ";";
    }

    static String unquoted(String name) {
        return name.matches("\".+\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }

    @Override
    public List<String> missingRights(Migration migration, BiPredicate<String, String> inWave, List<Feeder> feeders) {
        // There, ownership moves only to roles below the schema's owner, who could then still write.
        Stream<String> managed = new Catalog(sessions)
                .schemas(migration).stream()
                        .filter(schema -> schema.managedAccess() && inWave.test(schema.database(), schema.name()))
                        .map(schema -> "ALTER SCHEMA " + schema.sql() + " DISABLE MANAGED ACCESS;");
        return Stream.of(
                        missingRoles(migration.cutover().freezeRole()).stream(),
                        managed,
                        rights.missingFor(feeders).stream())
                .flatMap(each -> each)
                .toList();
    }

    private List<String> missingRoles(String freezeRole) {
        if (!rights.holds("MANAGE GRANTS", "ACCOUNT", null)) {
            return List.of("GRANT MANAGE GRANTS ON ACCOUNT TO ROLE " + Quote.name(role) + ";");
        }
        try {
            return sessions.rows("SHOW GRANTS OF ROLE " + Quote.name(freezeRole)).stream()
                    .map(row -> "REVOKE ROLE " + Quote.name(freezeRole) + " FROM " + row.text("granted_to") + " "
                            + Quote.name(unquoted(row.text("grantee_name"))) + ";")
                    .toList();
        } catch (Fault fault) {
            if (fault.is(Fault.Kind.MISSING)) {
                return List.of("CREATE ROLE " + Quote.name(freezeRole) + ";");
            }
            throw fault;
        }
    }

    @Override
    public List<String> missingGrants(Migration migration, Collection<TableName> untracked) {
        List<String> statements = new ArrayList<>(rights.missing(migration));
        untracked.forEach(
                table -> statements.add("ALTER TABLE " + Quote.table(table) + " SET CHANGE_TRACKING = TRUE;"));
        statements.addAll(missingRights(migration, (database, schema) -> true, List.of()));
        return statements;
    }

    @Override
    public boolean owns(TableName table) {
        return rights.includes(read(table).owner().name());
    }

    /** Whether a lesser role gets an error or a shortened list is not documented, so its answer is never used. */
    @Override
    public boolean seesAllTransactions() {
        return overseer.rows("SELECT IS_ROLE_IN_SESSION('ACCOUNTADMIN') AS admin")
                .get(0)
                .flag("admin");
    }

    @Override
    public Set<String> openTransactions() {
        List<Row> open = seesAllTransactions()
                ? overseer.rows("SHOW TRANSACTIONS IN ACCOUNT")
                : sessions.rows("SHOW TRANSACTIONS");
        return open.stream().map(row -> row.text("id")).collect(Collectors.toCollection(TreeSet::new));
    }
}
