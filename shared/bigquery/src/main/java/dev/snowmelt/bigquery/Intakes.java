package dev.snowmelt.bigquery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.CsvOptions;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.LoadJobConfiguration;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.intake.FileShape;
import dev.snowmelt.model.intake.IntakePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.TargetIntakes;
import dev.snowmelt.model.ports.TargetTables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Text is loaded as text and read in SQL, since a load's own conversions round and guess. */
record Intakes(Jobs jobs, Tables tables) implements TargetIntakes {
    @Override
    public IntakePlan plan(Intake intake) {
        TargetName target = TargetName.parse(intake.target());
        if (tables.describe(target).isEmpty() && !intake.columns().isEmpty()) {
            IntakePlan declared = new IntakePlan(intake, intake.columns());
            List<String> clustering = declared.key().stream()
                    .takeWhile(column ->
                            !requireNonNull(intake.columns().get(column)).matches("BYTES|TIME"))
                    .limit(4)
                    .map(Backtick::name)
                    .toList();
            tables.ensureDataset(target.dataset());
            jobs.queryNow(intake.columns().entrySet().stream()
                            .map(column -> Backtick.name(column.getKey()) + " " + column.getValue())
                            .collect(joining(", ", "CREATE TABLE IF NOT EXISTS " + jobs.sql(target) + " (", ")"))
                    + (clustering.isEmpty() ? "" : " CLUSTER BY " + String.join(", ", clustering)));
        }
        TargetTables.Description table = tables.describe(target)
                .orElseThrow(() -> new Refusal("There is no table " + target + ". Create it, or give its `columns`."));
        if (table.owner() != null) {
            throw new Refusal(target + " is the copy of a Snowflake table. Give the intake another `target`.");
        }
        return new IntakePlan(intake, table.columns());
    }

    @Override
    public void prepare(Names names, IntakePlan plan, long position) {
        boolean keyed = plan.intake().mode() != Intake.Mode.APPEND;
        if (tables.describe(names.work(names.positionTable())).isEmpty()
                || (keyed && tables.describe(deleted(names, plan)).isEmpty())) {
            tables.prepare();
            jobs.queryNow(tables.positionDdl(names, position)
                    + (keyed
                            ? ";\nCREATE TABLE IF NOT EXISTS %s AS SELECT %s FROM %s LIMIT 0"
                                    .formatted(
                                            jobs.sql(deleted(names, plan)),
                                            list(remembered(plan), Backtick::name),
                                            jobs.sql(plan.target()))
                            : ""));
        }
    }

    @Override
    public Optional<Long> load(String job, Group group, List<String> uris, Duration limit) {
        FileShape shape = group.shape();
        LoadJobConfiguration.Builder load =
                LoadJobConfiguration.newBuilder(jobs.id(jobs.work(group.stagingTable())), uris);
        if (shape.format() == FileShape.Format.PARQUET) {
            load.setFormatOptions(FormatOptions.parquet()).setColumnNameCharacterMap("V1");
        } else {
            boolean lines = shape.format() == FileShape.Format.JSON_LINES;
            // JSON has no raw control character, so each line is one cell.
            load.setFormatOptions(CsvOptions.newBuilder()
                            .setFieldDelimiter(lines ? "\u0001" : String.valueOf(shape.delimiter()))
                            .setQuote(lines ? "" : "\"")
                            .setAllowQuotedNewLines(!lines)
                            .setPreserveAsciiControlCharacters(true)
                            .setSkipLeadingRows(shape.skippedRows())
                            .build())
                    .setSchema(Schema.of(
                            IntStream.range(0, lines ? 1 : shape.columns().size())
                                    .mapToObj(i -> Field.of("C" + i, StandardSQLTypeName.STRING))
                                    .toList()));
        }
        return Loads.run(jobs, job, load, limit);
    }

    @Override
    public Optional<Long> apply(String job, Group group, Duration limit) {
        TargetName staging = jobs.work(group.stagingTable());
        Schema schema = Tables.find(jobs, staging)
                .map(table -> table.getDefinition().getSchema())
                .orElseThrow(() -> new Fault(Fault.Kind.MISSING, "Table " + staging + " is gone."));
        Map<String, String> types = Tables.columnsOf(schema);
        ArrivedRows rows = new ArrivedRows(
                group.plan(),
                group.shape(),
                schema.getFields().stream()
                        .map(field -> Map.entry(field.getName(), requireNonNull(types.get(field.getName()))))
                        .toList());
        List<String> script = new ArrayList<>(List.of(
                "BEGIN TRANSACTION",
                "UPDATE %s SET batch = %d WHERE batch = %d"
                        .formatted(
                                jobs.sql(jobs.work(group.names().positionTable())),
                                group.position() + 1,
                                group.position()),
                Jobs.require("@@row_count = 1", Fault.Kind.FENCED),
                "CREATE TEMP TABLE arrived AS\n" + rows.select(jobs.sql(staging))));
        script.addAll(
                group.plan().intake().mode() == Intake.Mode.APPEND
                        ? List.of(insert(group.plan(), "arrived"))
                        : merge(group));
        script.addAll(List.of("COMMIT TRANSACTION", "SELECT COUNT(*) FROM arrived"));
        try {
            return jobs.query(job, String.join(";\n", script), limit)
                    .map(done -> jobs.rows(done).iterator().next().get(0).getLongValue());
        } catch (Fault fault) {
            throw fault.is(Fault.Kind.UNREADABLE) ? Flaw.explain(fault, rows.columns()) : fault;
        }
    }

    /**
     * Each key keeps the row with the highest order among those that have arrived, the table's own, and its last
     * delete. At one order an insert beats a delete, as an update's halves need, and else the values decide. So no
     * order of arrival matters.
     */
    private List<String> merge(Group group) {
        IntakePlan plan = group.plan();
        List<String> all = List.copyOf(plan.columns().keySet());
        UnaryOperator<String> alias = column -> "V" + all.indexOf(column);
        UnaryOperator<String> stored = column -> "t." + Backtick.name(column);
        String target = jobs.sql(plan.target());
        String deleted = jobs.sql(deleted(group.names(), plan));
        String touched = plan.key().stream()
                .map(column -> "a." + alias.apply(column) + " = " + stored.apply(column))
                .collect(joining(" AND ", "EXISTS (SELECT 1 FROM arrived AS a WHERE ", ")"));
        return List.of(
                """
                CREATE TEMP TABLE winners AS
                SELECT * FROM (
                  SELECT * FROM arrived
                  UNION ALL SELECT %s, FALSE FROM %s AS t WHERE %s
                  UNION ALL SELECT %s, TRUE FROM %s AS t WHERE %s) AS c
                WHERE TRUE
                QUALIFY ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s DESC, removed, %s) = 1""".formatted(
                                list(all, stored),
                                target,
                                touched,
                                list(all, column -> remembered(plan).contains(column) ? stored.apply(column) : "NULL"),
                                deleted,
                                touched,
                                list(plan.key(), alias),
                                alias.apply(plan.orderBy()),
                                list(all, column -> "TO_JSON_STRING(" + alias.apply(column) + ")")),
                "DELETE FROM " + target + " AS t WHERE " + touched,
                "DELETE FROM " + deleted + " AS t WHERE " + touched,
                insert(plan, "winners"),
                "INSERT INTO %s (%s) SELECT %s FROM winners WHERE removed"
                        .formatted(deleted, list(remembered(plan), Backtick::name), list(remembered(plan), alias)));
    }

    private String insert(IntakePlan plan, String rows) {
        return "INSERT INTO %s (%s)\nSELECT * EXCEPT (removed) FROM %s WHERE NOT removed"
                .formatted(jobs.sql(plan.target()), list(plan.columns().keySet(), Backtick::name), rows);
    }

    /** The keys that were deleted, each with its order, so that an older insert that comes late stays out. */
    private static TargetName deleted(Names names, IntakePlan plan) {
        return names.work(names.key() + "_DELETED_" + Hashes.brief(plan.target(), remembered(plan)));
    }

    private static List<String> remembered(IntakePlan plan) {
        return Stream.concat(plan.key().stream(), Stream.of(plan.orderBy()))
                .distinct()
                .toList();
    }

    private static String list(Collection<String> columns, UnaryOperator<String> each) {
        return columns.stream().map(each).collect(joining(", "));
    }
}
