package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.cloud.Identity;
import com.google.cloud.Policy;
import com.google.cloud.bigquery.Acl;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.ViewDefinition;
import com.google.cloud.http.HttpTransportOptions;
import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetAccess;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Views and grants are made by statements in jobs, and not by the API's own calls, since a job's id can be spent. */
final class Handovers implements TargetAccess {
    private static final Map<Acl.Role, String> BASIC_ROLES = Map.of(
            Acl.Role.READER,
            Repoint.Grant.READER,
            Acl.Role.WRITER,
            Repoint.Grant.WRITER,
            Acl.Role.OWNER,
            "roles/bigquery.dataOwner");

    private final Jobs jobs;
    private final Tables tables;

    Handovers(Jobs jobs, Tables tables) {
        this.jobs = jobs;
        this.tables = tables;
    }

    @Override
    public Map<String, Set<String>> roles(TargetName table) {
        Map<String, Set<String>> roles = new TreeMap<>();
        jobs.paced(Jobs.Quota.GET_POLICY, client -> Optional.ofNullable(policy(client, table)))
                .map(Policy::getBindings)
                .orElse(Map.of())
                .forEach((role, members) -> roles.put(
                        role.getValue(),
                        members.stream().map(Identity::strValue).collect(Collectors.toSet())));
        return roles;
    }

    private @Nullable Policy policy(BigQuery client, TargetName table) {
        try {
            return client.getIamPolicy(jobs.id(table));
        } catch (BigQueryException e) {
            if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                return null;
            }
            throw e;
        }
    }

    @Override
    public Map<String, Set<String>> roles(String dataset) {
        Map<String, Set<String>> roles = new TreeMap<>();
        jobs
                .call(client -> Optional.ofNullable(client.getDataset(dataset)))
                .map(found -> found.getAcl())
                .orElse(List.of())
                .stream()
                .filter(entry -> entry.getRole() != null)
                .forEach(entry -> roles.computeIfAbsent(
                                BASIC_ROLES.getOrDefault(
                                        entry.getRole(), entry.getRole().name()),
                                role -> new TreeSet<>())
                        .add(principal(entry.getEntity())));
        return roles;
    }

    private static String principal(Acl.Entity entity) {
        if (entity instanceof Acl.User user) {
            return (user.getEmail().endsWith(".gserviceaccount.com") ? "serviceAccount:" : "user:") + user.getEmail();
        } else if (entity instanceof Acl.Group group) {
            return (group.getIdentifier().contains("@") ? "group:" : "specialGroup:") + group.getIdentifier();
        } else if (entity instanceof Acl.Domain domain) {
            return "domain:" + domain.getDomain();
        }
        return entity instanceof Acl.IamMember member ? member.getIamMember() : entity.toString();
    }

    @Override
    public boolean isGuarded(TargetName table) {
        Schema schema = Tables.find(jobs, table)
                .map(found -> found.getDefinition().getSchema())
                .orElse(null);
        return schema != null
                && (schema.getFields().stream()
                                .map(Field::getPolicyTags)
                                .anyMatch(tags -> tags != null
                                        && tags.getNames() != null
                                        && !tags.getNames().isEmpty())
                        || hasRowPolicy(table));
    }

    /** Only the generated client can list them. */
    private boolean hasRowPolicy(TargetName table) {
        return jobs.call(client -> {
            BigQueryOptions options = client.getOptions();
            HttpTransportOptions transport = (HttpTransportOptions) options.getTransportOptions();
            try {
                return new Bigquery.Builder(
                                        transport.getHttpTransportFactory().create(),
                                        GsonFactory.getDefaultInstance(),
                                        transport.getHttpRequestInitializer(options))
                                .setRootUrl(options.getResolvedApiaryHost("bigquery"))
                                .setApplicationName("snowmelt")
                                .build()
                                .rowAccessPolicies()
                                .list(jobs.project(), table.dataset(), table.table())
                                .execute()
                                .getRowAccessPolicies()
                        != null;
            } catch (IOException e) {
                throw new BigQueryException(e);
            }
        });
    }

    @Override
    public Optional<Serving> serving(TargetName name) {
        return Tables.find(jobs, name)
                .map(found ->
                        new Serving(found.getDefinition() instanceof ViewDefinition view ? view.getQuery() : null));
    }

    @Override
    public void createDataset(String name) {
        tables.ensureDataset(name);
    }

    @Override
    public boolean hand(String job, Repoint repoint, boolean again, Duration limit) {
        return run(
                job,
                again,
                limit,
                () -> Stream.concat(
                        repoint.views().stream()
                                .flatMap(view -> replace(view, "SELECT * FROM " + jobs.sql(view.table()))),
                        (again ? narrowed(repoint, false) : repoint.grants().stream())
                                .map(grant -> "GRANT " + on(grant) + " TO " + list(grant.principals()))));
    }

    /** Revokes only what is there: a REVOKE would fail for good on a table or a principal that does not exist. */
    @Override
    public boolean takeBack(String job, Repoint repoint, Duration limit) {
        return run(
                job,
                true,
                limit,
                () -> Stream.concat(
                        narrowed(repoint, true)
                                .map(grant -> "REVOKE " + on(grant) + " FROM " + list(grant.principals())),
                        repoint.views().stream()
                                .flatMap(view -> view.before() == null
                                        ? Stream.of("DROP VIEW IF EXISTS " + jobs.sql(view.name()))
                                        : replace(view, view.before()))));
    }

    @Override
    public boolean pretend(String job, Repoint repoint, Duration limit) {
        return run(
                job,
                false,
                limit,
                () -> Collections.nCopies(
                        repoint.views().size() + repoint.grants().size(), "SELECT 1")
                        .stream());
    }

    /** @param readsPolicies the statements cost IAM's quota to write, which is spared if the job is there already */
    private boolean run(String job, boolean readsPolicies, Duration limit, Supplier<Stream<String>> statements) {
        // On lines of their own, since a view's earlier query may end in a comment.
        String script =
                readsPolicies && jobs.exists(job) ? "" : statements.get().collect(joining("\n;\n"));
        return jobs.query(job, script.isEmpty() ? "SELECT 1" : script, limit).isPresent();
    }

    private Stream<Repoint.Grant> narrowed(Repoint repoint, boolean held) {
        Map<TargetName, Map<String, Set<String>>> policies = new HashMap<>();
        return repoint.grants().stream()
                .map(grant -> grant.among(policies.computeIfAbsent(grant.on(), this::roles), held))
                .filter(grant -> !grant.principals().isEmpty());
    }

    /** Whether a view that is replaced keeps its grants is not documented. */
    private Stream<String> replace(Repoint.View view, String query) {
        String name = jobs.sql(view.name());
        return Stream.concat(
                Stream.of("CREATE OR REPLACE VIEW " + name + " AS " + query),
                view.held().entrySet().stream()
                        .flatMap(role -> Stream.of(role.getValue().stream()
                                        .filter(member -> !member.startsWith("deleted:"))
                                        .sorted()
                                        .toList())
                                .filter(members -> !members.isEmpty())
                                .map(members -> "GRANT " + Backtick.name(role.getKey()) + " ON VIEW " + name + " TO "
                                        + list(members))));
    }

    private String on(Repoint.Grant grant) {
        return Backtick.name(grant.role()) + " ON " + (grant.isView() ? "VIEW " : "TABLE ") + jobs.sql(grant.on());
    }

    private static String list(List<String> principals) {
        return principals.stream().map(Backtick::text).collect(joining(", "));
    }
}
