package dev.snowmelt.sandbox.snowflake;

import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** GRANT and REVOKE. A REVOKE succeeds even if it removes nothing. */
final class Granting {
    private static final List<String> TABLE_PRIVILEGES =
            List.of("SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "EVOLVE SCHEMA");

    private final Account account;
    private final Session session;
    private final Roles roles;

    Granting(Account account, Session session) {
        this.account = account;
        this.session = session;
        roles = account.roles();
    }

    void role(Command.GrantRole grant) {
        requireManager();
        String granted = roles.role(grant.role().last()).name();
        if (!grant.grantee().kind().equals("USER")) {
            Roles.Role holder = roles.role(grant.grantee().name().last());
            Stream<String> others = holder.inherits().stream().filter(name -> !name.equals(granted));
            account.ledger()
                    .put(
                            holder.name(),
                            new Roles.Role(
                                    holder.name(),
                                    Stream.concat(others, grant.revoke() ? Stream.empty() : Stream.of(granted))
                                            .toList()));
        }
    }

    void privileges(Command.Grant grant) {
        if (!grant.grantee().kind().equals("USER")) {
            roles.role(grant.grantee().name().last());
        }
        Name object = grant.object();
        if (object == null) {
            requireManager();
            change(Roles.ACCOUNT, grant);
        } else if (grant.on().startsWith("FUTURE") || grant.on().startsWith("ALL")) {
            String schema = ObjectName.keyOf(session.resolveSchema(object).toArray(String[]::new));
            String type = grant.on().replaceFirst("\\w+ (.*)S", "$1").replace(' ', '_');
            if (grant.on().startsWith("FUTURE")) {
                requireManager();
                change(Roles.futureKey(schema, type), grant);
            } else {
                account.ledger()
                        .all(SnowTable.class, schema)
                        .filter(table -> Roles.typeOf(table).equals(type))
                        .toList()
                        .forEach(table -> onTable(table.name(), grant));
            }
        } else if (grant.on().endsWith("TABLE") || grant.on().equals("VIEW")) {
            onTable(session.resolve(object), grant);
        } else if (Routines.isKind(grant.on())) {
            ObjectName name = session.resolve(object);
            String key = Routines.Routine.keyOf(grant.on(), name);
            if (!roles.managesGrants(session.role)
                    || account.ledger().get(Routines.Routine.class, key).isEmpty()) {
                new Routines(account, session).get(grant.on(), name, Roles.OWNERSHIP);
            }
            change(key, grant);
        }
    }

    private void onTable(ObjectName name, Command.Grant grant) {
        boolean manager = roles.managesGrants(session.role);
        SnowTable table = manager ? account.get(SnowTable.class, name) : account.table(name, session.role);
        if (manager || roles.may(session.role, table, Roles.OWNERSHIP)) {
            if (grant.privileges().contains(Roles.OWNERSHIP)) {
                transfer(table, grant, manager);
            } else {
                change(table.rightsKey(), grant);
            }
        } else if (!grant.revoke()) {
            throw denied();
        }
    }

    private void transfer(SnowTable table, Command.Grant grant, boolean manager) {
        List<Roles.Grant> others = roles.on(table.rightsKey()).stream()
                .filter(held -> !held.privilege().equals(Roles.OWNERSHIP))
                .toList();
        String owner = grant.grantee().name().last();
        boolean copy = grant.trailer().startsWith("COPY");
        if (grant.revoke() || (grant.trailer().isEmpty() && !others.isEmpty())) {
            throw Failure.invalid(
                    "Ownership cannot be revoked, and moves only with COPY or REVOKE CURRENT GRANTS while other grants exist.");
        }
        if (copy && !manager && !roles.active(session.role).contains(owner)) {
            throw denied();
        }
        Roles.Grant ownership =
                new Roles.Grant(Roles.OWNERSHIP, grant.grantee().kind().replace(' ', '_'), owner, true);
        account.ledger()
                .put(
                        table.rightsKey(),
                        new Roles.Rights(Stream.concat(Stream.of(ownership), copy ? others.stream() : Stream.empty())
                                .toList()));
    }

    private void change(String key, Command.Grant grant) {
        List<Roles.Grant> grants = new ArrayList<>(roles.on(key));
        for (String privilege : grant.privileges().get(0).startsWith("ALL") ? TABLE_PRIVILEGES : grant.privileges()) {
            Roles.Grant named = new Roles.Grant(
                    privilege,
                    grant.grantee().kind().replace(' ', '_'),
                    grant.grantee().name().last(),
                    grant.trailer().equals("WITH GRANT OPTION"));
            if (grant.revoke() || named.grantOption()) {
                grants.removeIf(named::isLike);
            }
            if (!grant.revoke() && grants.stream().noneMatch(named::isLike)) {
                grants.add(named);
            }
        }
        account.ledger().put(key, new Roles.Rights(List.copyOf(grants)));
    }

    private void requireManager() {
        if (!roles.managesGrants(session.role)) {
            throw denied();
        }
    }

    private static Failure denied() {
        return new Failure(Failure.Kind.DENIED, "SQL access control error:\nInsufficient privileges to grant.");
    }
}
