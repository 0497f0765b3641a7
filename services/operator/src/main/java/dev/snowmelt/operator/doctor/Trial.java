package dev.snowmelt.operator.doctor;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.bigquery.Backtick;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.Planner;
import dev.snowmelt.model.plan.Profile;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.TargetApplies;
import dev.snowmelt.model.ports.TargetProofs;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.proof.BucketSums;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.proof.Tally;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Rows;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.snowflake.Quote;
import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A scratch table that takes the services' own statements, one step at a time, and removes all that they make. */
final class Trial implements AutoCloseable {
    static final Duration LIMIT = Duration.ofMinutes(10);

    private final Context context;
    private final Source source;
    private final Console snowflake;
    private final Console bigQuery;
    private final Names names;
    private final TableOptions options;
    private final List<String> staged = new ArrayList<>();
    private long batch;
    private long position;
    private int jobs;
    private @Nullable TablePlan applied;

    Trial(Deployment deployment, Context context, Source source) {
        this.context = context;
        this.source = source;
        Migration migration = context.migration();
        String run = UUID.randomUUID().toString();
        names = new Names(
                migration.name(),
                run,
                new TableName(
                        migration.source().database(),
                        migration.source().workSchema(),
                        "DOCTOR_" + Hashes.brief(run).toUpperCase(Locale.ROOT)));
        options = TableOptions.inDataset(Names.workDataset(migration.name()));
        snowflake = deployment.sourceConsole(null);
        bigQuery = deployment.targetConsole();
    }

    Names names() {
        return names;
    }

    Source source() {
        return source;
    }

    /** Runs Snowflake statements, in which {@code $T} is the table, {@code $U} a second one and {@code $V} a view. */
    void run(String script) {
        TableName table = names.table();
        UnaryOperator<String> beside = suffix -> Quote.name(table.database(), table.schema(), table.table() + suffix);
        SqlParser.split(
                        script.replace("$T", Quote.table(table))
                                .replace("$U", beside.apply("_OTHER"))
                                .replace("$V", beside.apply("_VIEW")),
                        Dialect.SNOWFLAKE)
                .forEach(statement -> Rows.of(snowflake, statement.text()));
    }

    /** Runs GoogleSQL, in which {@code $T} is the target table. */
    List<List<@Nullable String>> query(String sql) {
        return Rows.of(bigQuery, sql.replace("$T", Backtick.name(target().toString())))
                .rows();
    }

    SourceTable describe() {
        return source.catalog()
                .describe(names.table())
                .orElseThrow(() -> new Finding.Broken("SHOW TABLES does not list a table that was just created."));
    }

    /** One batch, all the way. */
    TargetApplies.Change carry(Cut.Method method) {
        TargetApplies.Change change = stage(cut(method));
        apply(change);
        return change;
    }

    Cut.Intent cut(Cut.Method method) {
        if (method == Cut.Method.CLONE || method == Cut.Method.INITIAL_ROWS) {
            source.batches().trackChanges(names.table());
        }
        SourceTable table = describe();
        Cut.Intent cut = new Cut.Intent(
                ++batch,
                method,
                "doctor",
                method == Cut.Method.CLONE ? source.catalog().now() : null,
                null,
                table,
                new Inspection("", List.of()),
                "",
                1);
        Polling.sleep(method == Cut.Method.CLONE ? Cut.SETTLING : Duration.ZERO);
        save(cut);
        source.batches().openNextStream(names, cut);
        return cut;
    }

    void save(Cut.Intent cut) {
        source.batches()
                .save(names, cut, new Planner(cut.table(), options, applied).draft())
                .run();
    }

    TargetApplies.Change stage(Cut.Intent cut) {
        Planner planner = new Planner(cut.table(), options, applied);
        Profile profile = source.batches().profile(names, cut, planner.draft()).run();
        TablePlan plan = planner.plan(profile);
        Digest digest = planner.draft().digestsLike(plan)
                ? profile.digest()
                : source.batches().profile(names, cut, plan).run().digest();
        List<Manifest.DataFile> files = source.batches()
                .unload(names, cut, plan, Sieve.ALL, 0, names.batchPrefix(cut.batch()))
                .run();
        Finding.require(
                files.stream().mapToLong(Manifest.DataFile::rows).sum() == profile.rowsAdded() + profile.rowsRemoved(),
                "The files that the unload listed do not hold the batch's rows.");
        List<String> tables = load(plan, files);
        if (applied == null) {
            context.target().tables().create(names, plan, 0);
        }
        return new TargetApplies.Change(
                names,
                position,
                cut.batch(),
                cut.isSnapshot(),
                applied,
                plan,
                tables,
                profile.rowsRemoved() > 0,
                digest,
                null);
    }

    private List<String> load(TablePlan plan, List<Manifest.DataFile> files) {
        List<String> tables = new ArrayList<>();
        long rows = 0;
        for (List<String> uris : context.loadsOf(files)) {
            String table = stagingTable();
            tables.add(table);
            rows += ended(context.target().loads().load(job(), table, plan, uris, LIMIT));
        }
        Finding.require(
                rows == files.stream().mapToLong(Manifest.DataFile::rows).sum(),
                "BigQuery loaded other rows than the unload listed.");
        return tables;
    }

    String stagingTable() {
        staged.add(names.scratch(staged.size(), "STAGING"));
        return staged.get(staged.size() - 1);
    }

    void apply(TargetApplies.Change change) {
        TargetApplies applies = context.target().applies();
        ended(Optional.of(change)
                .filter(c -> applies.addColumns(job(), c, LIMIT)
                        && applies.apply(job(), c, LIMIT).isPresent()
                        && applies.dropColumns(job(), c, LIMIT)));
        position = change.to();
        applied = change.plan();
    }

    /** Only the transaction, under a given job id. Gives the job's end. */
    long submit(String job, TargetApplies.Change change) {
        return ended(context.target().applies().apply(job, change, LIMIT)).endMillis();
    }

    /** Within the bytes that its dry run names, as under a cap. */
    <T> T scan(TargetQuery<T> query) {
        return ended(query.run(job(), query.estimate(), LIMIT)).result();
    }

    void prove(Runnable meanwhile) {
        Finding.require(
                compare(meanwhile).lines().isEmpty(), "The two warehouses give the same rows different digests.");
    }

    /** Pins both sides, lets something happen, and finds the rows that differ as the reconciler does. */
    Tally compare(Runnable meanwhile) {
        TargetProofs proofs = context.target().proofs();
        TablePlan plan = requireNonNull(applied);
        String pin = names.pin(0, 0);
        boolean streamed = describe().changeTracking();
        if (streamed) {
            source.proofs().pin(pin, names.table(), names.stream(batch + 1));
        }
        ended(proofs.pin(names.work(pin), target()).run(job(), null, LIMIT));
        meanwhile.run();
        Grouping grouping = Grouping.of(0);
        BucketSums original =
                source.proofs().sums(plan, streamed ? pin : null, grouping).run();
        BucketSums stored = scan(proofs.sums(names.work(pin), plan, grouping));
        Sieve sieve = original.against(stored, grouping).sieve();
        Tally tally = new Tally(List.of(), Map.of());
        if (!sieve.keepsNone()) {
            String rows = names.scratch(0, "ROWS");
            source.scratch().saveRows(rows, plan, streamed ? pin : null, sieve).run();
            List<String> tables = load(
                    plan,
                    source.scratch()
                            .unload(rows, plan, names.batchPrefix(batch + 1))
                            .run());
            TargetName results = names.results(0, "DIFFERENCES");
            staged.add(results.table());
            scan(proofs.findRows(results, names.work(pin), plan, sieve, tables, plan.key()));
            tally = scan(proofs.tally(results));
            Finding.require(
                    !tally.lines().isEmpty()
                            && tally.ofSide(true)
                                    .minus(tally.ofSide(false))
                                    .equals(original.total().minus(stored.total())),
                    "The two warehouses give the same rows different digests or buckets.");
        }
        unpin();
        return tally;
    }

    TargetTables.Description describeTarget() {
        return context.target().tables().describe(target()).orElseThrow();
    }

    String job() {
        return names.job("doctor", ++jobs);
    }

    TargetName target() {
        return TargetName.of(names.table(), options);
    }

    private void unpin() {
        source.proofs().unpin(names.pin(0, 0));
        source.scratch().drop(names.scratch(0, "ROWS"));
        context.target().proofs().drop(names.work(names.pin(0, 0)));
    }

    static <T> T ended(Optional<T> result) {
        return result.orElseThrow(() ->
                new Finding.Broken("A BigQuery job on a few rows did not end in " + LIMIT.toMinutes() + " minutes."));
    }

    @Override
    public void close() {
        try (snowflake;
                bigQuery) {
            unpin();
            for (long made = 1; made <= batch + 1; made++) {
                source.batches().drop(names, made);
                context.clearStaging(names.batchPrefix(made));
            }
            run("DROP TABLE IF EXISTS $T; DROP TABLE IF EXISTS $U");
            staged.addAll(List.of(names.positionTable(), names.table().table()));
            context.target().applies().dropStaging(staged);
        }
    }
}
