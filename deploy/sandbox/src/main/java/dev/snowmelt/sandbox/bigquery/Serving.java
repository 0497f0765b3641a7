package dev.snowmelt.sandbox.bigquery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowmelt.sandbox.http.Reply;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Ledger;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Views, and the grants and row access policies of tables. Callers have no identity here, so the last two are only shown. */
record Serving(Project project) {
    record BigView(String dataset, String name, String query, long changedMicros) {}

    record Binding(String role, String member) {}

    record RowPolicy(String id) {}

    Optional<BigView> view(String dataset, String name) {
        return project.findDataset(dataset).flatMap(found -> ledger().get(BigView.class, project.key(dataset, name)));
    }

    /** Whether a view that is replaced keeps its grants is not documented, so here it does not. */
    void createView(String dataset, Ddl.CreateView create) {
        String name = create.header().name().last();
        if (project.find(dataset, name).isPresent()
                || (view(dataset, name).isPresent() && !create.header().orReplace())) {
            throw new Failure(Failure.Kind.EXISTS, "Already Exists: Table " + Project.ID + ":" + dataset + "." + name);
        }
        forget(dataset, name);
        ledger().put(
                        project.key(dataset, name),
                        new BigView(
                                project.dataset(dataset).name(),
                                name,
                                create.queryText(),
                                project.store().nowMicros()));
    }

    void dropView(String dataset, String name, boolean ifExists) {
        if (view(dataset, name).isPresent()) {
            ledger().remove(BigView.class, project.key(dataset, name));
            forget(dataset, name);
        } else if (!ifExists) {
            throw new Failure(Failure.Kind.MISSING, "Not found: Table " + Project.ID + ":" + dataset + "." + name);
        }
    }

    /** Whether a grant moves a table's last-modified time is not documented, so here it does. */
    void grant(String dataset, Command.GrantAccess grant) {
        String name = grant.object().last();
        if (grant.kind().equals("TABLE") || view(dataset, name).isEmpty()) {
            Project.BigTable table = project.table(dataset, name);
            project.countUpdate(table, true);
            project.save(table.changed(project.store().nowMicros(), table.labels(), table.clustering()));
        }
        Ledger.Changes changes = new Ledger.Changes();
        for (String member : grant.principals()) {
            if (!member.matches("(user|group|serviceAccount|domain):.+") || member.endsWith(".invalid")) {
                throw Failure.invalid("Principal " + member + " does not exist.");
            }
            for (String role : grant.roles()) {
                String key = prefix(dataset, name) + role + " " + member;
                var unused = grant.revoke()
                        ? changes.remove(Binding.class, key)
                        : changes.put(key, new Binding(role, member));
            }
        }
        ledger().commit(changes);
    }

    Reply policy(String dataset, String name) {
        if (view(dataset, name).isEmpty()) {
            project.table(dataset, name);
        }
        ObjectNode policy = Reply.object().put("etag", "ACAB");
        ledger().all(Binding.class, prefix(dataset, name))
                .collect(Collectors.groupingBy(
                        Binding::role, TreeMap::new, Collectors.mapping(Binding::member, Collectors.toList())))
                .forEach((role, members) -> policy.withArrayProperty("bindings")
                        .addObject()
                        .put("role", role)
                        .putPOJO("members", members));
        return Reply.ok(policy);
    }

    /** An empty list is left out, as in Google's replies. */
    Reply rowPolicies(String dataset, String name) {
        ObjectNode reply = Reply.object();
        ledger().get(
                        RowPolicy.class,
                        prefix(dataset, project.table(dataset, name).name()))
                .ifPresent(policy -> reply.putArray("rowAccessPolicies")
                        .addObject()
                        .putObject("rowAccessPolicyReference")
                        .put("policyId", policy.id()));
        return Reply.ok(reply);
    }

    Reply addRowPolicy(String dataset, String name, JsonNode policy) {
        ledger().put(
                        prefix(dataset, project.table(dataset, name).name()),
                        new RowPolicy(
                                policy.at("/rowAccessPolicyReference/policyId").asText()));
        return Reply.ok(policy);
    }

    /** For a table or a view that is dropped. */
    void forget(String dataset, String name) {
        Ledger.Changes changes = new Ledger.Changes().remove(RowPolicy.class, prefix(dataset, name));
        List<Binding> bindings =
                ledger().all(Binding.class, prefix(dataset, name)).toList();
        bindings.forEach(binding ->
                changes.remove(Binding.class, prefix(dataset, name) + binding.role() + " " + binding.member()));
        if (!bindings.isEmpty()
                || ledger().get(RowPolicy.class, prefix(dataset, name)).isPresent()) {
            ledger().commit(changes);
        }
    }

    private String prefix(String dataset, String name) {
        return project.key(dataset, name) + "\u001f";
    }

    private Ledger ledger() {
        return project.store().ledger();
    }
}
