package dev.snowmelt.bigquery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.Acl;
import com.google.cloud.bigquery.Dataset;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableInfo;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.types.TargetType;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Datasets, target tables and position tables. */
final class Tables implements TargetTables {
    private static final String OWNER_LABEL = "snowmelt_owner";

    /** A new dataset lets the whole project's viewers and editors in. */
    private static final Set<Acl.Entity> PROJECT_WIDE =
            Set.of(Acl.Group.ofProjectReaders(), Acl.Group.ofProjectWriters());

    private final Jobs jobs;

    Tables(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public Optional<Description> describe(TargetName name) {
        return find(jobs, name)
                .map(table -> new Description(
                        table.getLabels().get(OWNER_LABEL),
                        columnsOf(table.getDefinition().getSchema()),
                        table.getLastModifiedTime(),
                        requireNonNullElse(table.getNumRows(), BigInteger.ZERO).longValue(),
                        table.getDefinition() instanceof StandardTableDefinition stored
                                && stored.getStreamingBuffer() != null));
    }

    @Override
    public List<String> workTables() {
        return jobs.call(client -> client.listTables(jobs.workDataset())
                .streamAll()
                .map(table -> table.getTableId().getTable())
                .toList());
    }

    @Override
    public Optional<String> location(String dataset) {
        return jobs.call(client -> Optional.ofNullable(client.getDataset(dataset)))
                .map(Dataset::getLocation);
    }

    static Optional<Table> find(Jobs jobs, TargetName name) {
        return jobs.paced(Jobs.Quota.GET_TABLE, client -> Optional.ofNullable(client.getTable(jobs.id(name))));
    }

    static Map<String, String> columnsOf(@Nullable Schema schema) {
        Map<String, String> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : schema == null ? List.<Field>of() : schema.getFields()) {
            String type = field.getType().getStandardType().name();
            columns.put(field.getName(), field.getMode() == Field.Mode.REPEATED ? "ARRAY<" + type + ">" : type);
        }
        return columns;
    }

    @Override
    public String ddl(TablePlan plan, String owner) {
        String columns = plan.fields().stream()
                .map(field -> "  " + Backtick.name(field.name()) + " "
                        + field.route().stored().sql())
                .collect(joining(",\n"));
        return "CREATE TABLE IF NOT EXISTS " + jobs.sql(plan.target()) + " (\n" + columns + "\n)\n"
                + (plan.partitioning() == null ? "" : "PARTITION BY " + partition(plan, plan.partitioning()) + "\n")
                + (plan.clustering().isEmpty()
                        ? ""
                        : "CLUSTER BY "
                                + plan.clustering().stream().map(Backtick::name).collect(joining(", ")) + "\n")
                + "OPTIONS (labels = [('" + OWNER_LABEL + "', " + Backtick.text(owner) + ")])";
    }

    private static String partition(TablePlan plan, TablePlan.Partitioning by) {
        TargetType type = plan.column(by.column()).orElseThrow().type();
        String column = Backtick.name(by.column());
        return type == TargetType.DATE && by.grain() == TablePlan.Grain.DAY
                ? column
                : type + "_TRUNC(" + column + ", " + by.grain() + ")";
    }

    @Override
    public void create(Names names, TablePlan plan, long position) {
        ensureDataset(plan.target().dataset());
        jobs.queryNow(ddl(plan, names.owner()) + ";\n" + positionDdl(names, position));
    }

    String positionDdl(Names names, long position) {
        return "CREATE TABLE IF NOT EXISTS " + jobs.sql(jobs.work(names.positionTable())) + " AS SELECT " + position
                + " AS batch";
    }

    @Override
    public void adopt(Names names, TargetName name) {
        TableInfo patch = TableInfo.newBuilder(
                        jobs.id(name), StandardTableDefinition.newBuilder().build())
                .setLabels(Map.of(OWNER_LABEL, names.owner()))
                .build();
        var unused = jobs.call(client -> client.update(patch));
    }

    @Override
    public void prepare() {
        shutOut(ensureDataset(jobs.workDataset()), PROJECT_WIDE);
    }

    private void shutOut(Dataset dataset, Set<Acl.Entity> groups) {
        List<Acl> entries = requireNonNullElse(dataset.getAcl(), List.of());
        List<Acl> kept = entries.stream()
                .filter(entry -> !groups.contains(entry.getEntity()))
                .toList();
        if (kept.size() < entries.size()) {
            var unused = jobs.call(
                    client -> client.update(dataset.toBuilder().setAcl(kept).build()));
        }
    }

    /** In SQL, because the client cannot make a dataset case-insensitive. The project's editors may not write to it. */
    Dataset ensureDataset(String name) {
        Supplier<Optional<Dataset>> find = () -> jobs.call(client -> Optional.ofNullable(client.getDataset(name)));
        Dataset dataset = find.get().orElseGet(() -> {
            jobs.queryNow(
                    "CREATE SCHEMA IF NOT EXISTS %s OPTIONS (location = %s, is_case_insensitive = TRUE, labels = [('%s', %s)])"
                            .formatted(
                                    jobs.datasetSql(name),
                                    Backtick.text(jobs.location()),
                                    Names.LABEL,
                                    Backtick.text(requireNonNull(jobs.labels().get(Names.LABEL)))));
            shutOut(find.get().orElseThrow(), Set.of(Acl.Group.ofProjectWriters()));
            return find.get().orElseThrow();
        });
        if (!dataset.getLocation().equalsIgnoreCase(jobs.location())) {
            throw new Refusal("Dataset " + name + " is in " + dataset.getLocation() + ", not in " + jobs.location()
                    + ". Choose another `dataset`, or correct the connection's `location`.");
        }
        if (dataset.getDefaultTableLifetime() != null || dataset.getDefaultPartitionExpirationMs() != null) {
            throw new Refusal("Dataset " + name
                    + " gives new tables or partitions an expiry, so BigQuery would later delete the copy."
                    + " Remove its default expirations, or choose another `dataset`.");
        }
        return dataset;
    }
}
