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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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
        jobs.paced("tables.getIamPolicy", client -> Optional.ofNullable(policy(client, table)))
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
    public Optional<Long> hand(String job, Repoint repoint, Duration limit) {
        return run(
                job,
                Stream.concat(
                        repoint.views().stream().map(view -> view(view, "SELECT * FROM " + jobs.sql(view.table()))),
                        repoint.grants().stream().map(grant -> "GRANT " + role(grant) + " TO " + principals(grant))),
                limit);
    }

    /** Revokes only what is there: a REVOKE would fail for good on a table or a principal that does not exist. */
    @Override
    public Optional<Long> takeBack(String job, Repoint repoint, Duration limit) {
        return run(
                job,
                Stream.concat(
                        repoint.grants().stream()
                                .map(grant -> grant.among(roles(grant.on()), true))
                                .filter(grant -> !grant.principals().isEmpty())
                                .map(grant -> "REVOKE " + role(grant) + " FROM " + principals(grant)),
                        repoint.views().stream()
                                .map(view -> view.before() == null
                                        ? "DROP VIEW IF EXISTS " + jobs.sql(view.name())
                                        : view(view, view.before()))),
                limit);
    }

    @Override
    public Optional<Long> pretend(String job, Repoint repoint, Duration limit) {
        return run(
                job,
                Collections.nCopies(repoint.views().size() + repoint.grants().size(), "SELECT 1").stream(),
                limit);
    }

    private Optional<Long> run(String job, Stream<String> statements, Duration limit) {
        // On lines of their own, since a view's earlier query may end in a comment.
        String script = statements.collect(joining("\n;\n"));
        return jobs.query(job, script.isEmpty() ? "SELECT 1" : script, limit)
                .map(done -> done.getStatistics().getEndTime());
    }

    private String view(Repoint.View view, String query) {
        return "CREATE OR REPLACE VIEW " + jobs.sql(view.name()) + " AS " + query;
    }

    private String role(Repoint.Grant grant) {
        return Backtick.name(grant.role()) + " ON " + (grant.isView() ? "VIEW " : "TABLE ") + jobs.sql(grant.on());
    }

    private static String principals(Repoint.Grant grant) {
        return grant.principals().stream().map(Backtick::text).collect(joining(", "));
    }
}
