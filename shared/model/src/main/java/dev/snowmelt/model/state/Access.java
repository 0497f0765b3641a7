package dev.snowmelt.model.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.cutover.SourceChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Who owns a source table, and who else may do what with it. */
public record Access(Grantee owner, List<Grant> grants) {
    private static final Set<String> WRITES = Set.of("INSERT", "UPDATE", "DELETE", "TRUNCATE", "EVOLVE SCHEMA");

    /** @param kind ROLE, DATABASE_ROLE or USER, as SHOW GRANTS has it */
    public record Grantee(String kind, String name) {
        public static Grantee role(String name) {
            return new Grantee("ROLE", name);
        }
    }

    /** @param inherited it is granted on the schema or above, and cannot be revoked for one table */
    public record Grant(
            String privilege,
            Grantee grantee,
            boolean grantOption,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean inherited) {
        public boolean isWrite() {
            return WRITES.contains(privilege);
        }
    }

    /** Those that a freeze can take. */
    public List<Grant> writes() {
        return grants.stream()
                .filter(grant -> grant.isWrite() && !grant.inherited())
                .toList();
    }

    /** A REVOKE alone freezes nothing, since the owner keeps every right and can replace the table. */
    public List<SourceChange> toFreeze(TableName table, Access before, Grantee frozen) {
        List<SourceChange> changes = new ArrayList<>();
        // Before the move, so that the old owner's readers and streams never lose access.
        if (!owner.equals(frozen) && !reads(before.owner)) {
            changes.add(new SourceChange.Give(table, before.ownersRead()));
        }
        if (!owner.equals(frozen)) {
            changes.add(new SourceChange.Transfer(table, frozen));
        }
        writes().forEach(grant -> changes.add(new SourceChange.Take(table, grant)));
        return changes;
    }

    public List<SourceChange> toThaw(TableName table, Access before, Grantee frozen) {
        List<SourceChange> changes = new ArrayList<>();
        if (owner.equals(frozen)) {
            changes.add(new SourceChange.Transfer(table, before.owner));
        }
        before.writes().stream()
                .filter(grant -> !grants.contains(grant))
                .forEach(grant -> changes.add(new SourceChange.Give(table, grant)));
        if (reads(before.owner) && !before.reads(before.owner)) {
            changes.add(new SourceChange.Take(table, before.ownersRead()));
        }
        return changes;
    }

    /** What a freeze makes of these grants. */
    public Access frozenBy(Grantee frozen) {
        List<Grant> writes = writes();
        return new Access(
                frozen,
                Stream.concat(grants.stream().filter(grant -> !writes.contains(grant)), Stream.of(ownersRead()))
                        .toList());
    }

    private Grant ownersRead() {
        return new Grant("SELECT", owner, false, false);
    }

    private boolean reads(Grantee grantee) {
        return grants.stream()
                .anyMatch(grant ->
                        grant.grantee().equals(grantee) && grant.privilege().equals("SELECT"));
    }
}
