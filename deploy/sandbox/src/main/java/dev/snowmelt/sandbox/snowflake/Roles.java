package dev.snowmelt.sandbox.snowflake;

import dev.snowmelt.sandbox.store.Ledger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Roles and what they may do with tables, tasks and pipes. Any user has every role, and no other kind of object is guarded. */
final class Roles {
    static final String OWNERSHIP = "OWNERSHIP";
    static final String ACCOUNT = "account";

    /** A grant on ALL or FUTURE objects covers one of these types. */
    static final List<String> TYPES = List.of("TABLE", "VIEW", "DYNAMIC_TABLE", "EXTERNAL_TABLE", "ICEBERG_TABLE");

    private final Ledger ledger;

    /** @param inherits the roles that are granted to this one */
    record Role(String name, List<String> inherits) {}

    record Grant(String privilege, String kind, String grantee, boolean grantOption) {
        boolean isLike(Grant other) {
            return privilege.equals(other.privilege) && kind.equals(other.kind) && grantee.equals(other.grantee);
        }
    }

    /** The grants on a table or on the account, or a schema's future grants. */
    record Rights(List<Grant> grants) {}

    Roles(Ledger ledger) {
        this.ledger = ledger;
    }

    /** What the setup script gives a real account. */
    void setUp(String schemaKey) {
        Stream.of("PUBLIC", "SYSADMIN", Account.ROLE, "SNOWMELT_FROZEN")
                .forEach(name -> ledger.put(name, new Role(name, List.of())));
        ledger.put("ACCOUNTADMIN", new Role("ACCOUNTADMIN", List.of("SYSADMIN", Account.ROLE)));
        ledger.put(ACCOUNT, new Rights(List.of(new Grant("MANAGE GRANTS", "ROLE", Account.ROLE, false))));
        TYPES.forEach(type -> ledger.put(
                futureKey(schemaKey, type), new Rights(List.of(new Grant("SELECT", "ROLE", Account.ROLE, false)))));
    }

    static String futureKey(String schemaKey, String type) {
        return schemaKey + type;
    }

    static String typeOf(SnowTable table) {
        return switch (table.kind()) {
            case TABLE, TRANSIENT -> "TABLE";
            case VIEW -> "VIEW";
            case DYNAMIC -> "DYNAMIC_TABLE";
        };
    }

    Role role(String name) {
        return ledger.get(Role.class, name).orElseThrow(() -> Account.missing("Role", name));
    }

    /** The role, and every role below it. */
    Set<String> active(String role) {
        Set<String> found = new HashSet<>(Set.of("PUBLIC"));
        Deque<String> waiting = new ArrayDeque<>(List.of(role));
        while (!waiting.isEmpty()) {
            String next = waiting.pop();
            if (found.add(next)) {
                ledger.get(Role.class, next).ifPresent(known -> waiting.addAll(known.inherits()));
            }
        }
        return found;
    }

    List<Grant> on(String key) {
        return ledger.get(Rights.class, key).map(Rights::grants).orElse(List.of());
    }

    String owner(SnowTable table) {
        return owner(table.rightsKey());
    }

    /** Empty for an object that has been dropped since it was listed. */
    String owner(String key) {
        return on(key).stream()
                .filter(grant -> grant.privilege().equals(OWNERSHIP))
                .map(Grant::grantee)
                .findFirst()
                .orElse("");
    }

    boolean sees(String role, SnowTable table) {
        return holdsAny(role, table.rightsKey());
    }

    boolean holdsAny(String role, String key) {
        return held(role, key).findAny().isPresent();
    }

    /** SHOW lists everything to a role that manages grants, though it may do nothing with it. */
    boolean isShown(String role, String key) {
        return holdsAny(role, key) || managesGrants(role);
    }

    boolean may(String role, SnowTable table, String privilege) {
        return may(role, table.rightsKey(), privilege);
    }

    boolean may(String role, String key, String privilege) {
        return held(role, key).anyMatch(name -> name.equals(privilege) || name.equals(OWNERSHIP));
    }

    boolean managesGrants(String role) {
        return held(role, ACCOUNT).anyMatch("MANAGE GRANTS"::equals);
    }

    /** A new table has its owner, and its schema's future grants or else those of the table that it replaces. */
    Rights initial(String owner, SnowTable table, @Nullable SnowTable copiedFrom) {
        Stream<Grant> others = on(
                        copiedFrom == null
                                ? futureKey(table.name().schemaKey(), typeOf(table))
                                : copiedFrom.rightsKey())
                .stream()
                .filter(grant -> !grant.privilege().equals(OWNERSHIP));
        return new Rights(Stream.concat(Stream.of(new Grant(OWNERSHIP, "ROLE", owner, true)), others)
                .toList());
    }

    private Stream<String> held(String role, String key) {
        return held(active(role), key);
    }

    Stream<String> held(Set<String> active, String key) {
        return on(key).stream()
                .filter(grant -> !grant.kind().equals("USER") && active.contains(grant.grantee()))
                .map(Grant::privilege);
    }
}
