package dev.snowmelt.operator.doctor;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.SnowflakeSettings;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.types.SourceType;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.view.Progress;
import dev.snowmelt.runtime.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Checks the setup and then, if that holds, tries the real path in scratch objects. */
public final class Doctor {
    /** Raised whenever the checks change, so that an earlier pass no longer counts. */
    private static final int EDITION = 4;

    private final Deployment deployment;
    private final Context context;
    private final Migration migration;

    public record Report(boolean passed, List<Finding> checks) {
        public List<String> lines() {
            return checks.stream()
                    .map(finding -> String.format(
                            Locale.ROOT,
                            "%-8s %s%s",
                            Json.label(finding.outcome()),
                            finding.check(),
                            finding.message() == null ? "" : ": " + finding.message()))
                    .toList();
        }
    }

    public Doctor(Deployment deployment) {
        this.deployment = deployment;
        context = deployment.context("operator");
        migration = context.migration();
    }

    public boolean hasPassed() {
        return log().generation(record()) != 0;
    }

    public Report examine(Progress progress) {
        List<Finding> findings = new ArrayList<>();
        try (Source source = deployment.sources().fresh()) {
            findings.addAll(setup(source));
            if (passed(findings)) {
                findings.addAll(trials(source, progress));
            }
        }
        Report report = new Report(passed(findings), findings);
        if (report.passed()) {
            log().write(
                            record(),
                            Json.bytes(
                                    Map.of("version", 1, "at", context.clock().instant(), "report", report)),
                            0);
        }
        return report;
    }

    private List<Finding> setup(Source source) {
        List<Finding> findings = new ArrayList<>();
        Finding login = Finding.of("Snowflake answers", () -> source.catalog().now());
        findings.add(login);
        List<TableName> tables = new ArrayList<>();
        if (login.outcome() == Finding.Outcome.OK) {
            findings.add(Finding.of(
                    "the role sees the schemas",
                    () -> tables.addAll(source.catalog().list(migration))));
            findings.add(Finding.of(
                    "the role can make its stage", () -> source.batches().prepare()));
            findings.add(Finding.of(
                            "the role has every grant",
                            () -> requireNone(source.access().missingGrants(migration, List.of())))
                    .asWarning("Tables that it cannot see are not copied, and a cutover needs the freeze role."));
        }
        Stream.concat(
                        Stream.of(
                                        migration.buckets().staging(),
                                        migration.buckets().log(),
                                        migration.buckets().incoming())
                                .filter(Objects::nonNull),
                        migration.cutover().waves().stream().flatMap(wave -> wave.pointerBucket().stream()))
                .distinct()
                .forEach(bucket -> findings.add(Finding.of("bucket " + bucket + " is in an allowed location", () -> {
                    String location = context.buckets()
                            .apply(bucket)
                            .location()
                            .orElseThrow(() ->
                                    new Finding.Broken("There is no such bucket. `snowmelt serve --create` makes it."));
                    Finding.require(
                            migration.target().allows(location),
                            "It is in " + location + ". Use another bucket, or add that to `allowed_locations`.");
                })));
        String incoming = migration.buckets().incoming();
        if (incoming != null) {
            findings.add(Finding.of(
                    "the incoming bucket keeps overwritten files",
                    () -> Finding.require(context.files().isVersioned(incoming), "Switch its versioning on.")));
        }
        findings.add(Finding.of("the datasets are in " + migration.target().location(), () -> datasets(tables)));
        findings.add(Finding.of("commands can be published", () -> context.publish(new Payload.Tick())));
        return findings;
    }

    private void datasets(List<TableName> tables) {
        for (String dataset : tables.stream()
                .map(table -> TargetName.of(table, migration.options(table)).dataset())
                .filter(name -> name.matches("\\w+"))
                .distinct()
                .toList()) {
            String location = context.target()
                    .tables()
                    .location(dataset)
                    .orElse(migration.target().location());
            Finding.require(
                    location.equalsIgnoreCase(migration.target().location()),
                    dataset + " is in " + location + ". Choose another `dataset`.");
        }
        context.target().tables().prepare();
    }

    private List<Finding> trials(Source source, Progress progress) {
        Assumptions assumptions = new Assumptions(context, deployment.sources());
        List<Supplier<Finding>> trials = new ArrayList<>();
        assumptions.all().forEach((name, test) -> trials.add(() -> trial(source, name, test)));
        for (HardValues values : HardValues.ALL) {
            trials.add(() -> {
                Finding finding = trial(source, values.name() + " arrive exactly", values::test);
                return finding.outcome() == Finding.Outcome.OK || isUsed(source, values.families())
                        ? finding
                        : finding.asWarning("No table of this migration has such a column.");
            });
        }
        new CutoverAssumptions(context)
                .all()
                .forEach((name, test) ->
                        trials.add(() -> trial(source, name, test).asWarning("Only a cutover needs this.")));
        trials.add(() -> trial(
                        source,
                        "the job history tells our writes from those of others",
                        assumptions::writesAreExplained)
                .asWarning("Reconciliations will scan more. Reading the history needs roles/bigquery.resourceViewer."));
        trials.add(() -> {
            Finding finding = trial(
                    source, "CSV and JSON Lines arrive exactly", new IntakeAssumptions(context)::textArrivesUnchanged);
            return migration.intakes().isEmpty() ? finding.asWarning("This migration has no intake.") : finding;
        });
        trials.add(() -> Finding.of("a log entry can be written only once", this::writesOnce));
        AtomicInteger done = new AtomicInteger();
        return Parallel.map(trials, migration.concurrency(), trial -> {
            Finding finding = trial.get();
            progress.show((double) done.incrementAndGet() / trials.size(), "doctor: " + finding.check());
            return finding;
        });
    }

    private Finding trial(Source source, String name, Consumer<Trial> test) {
        return Finding.of(name, () -> {
            try (Trial trial = new Trial(deployment, context, source)) {
                test.accept(trial);
            }
        });
    }

    /** The object stays, since the log's bucket may forbid deleting it. */
    private void writesOnce() {
        String name = migration.name() + "/doctor/taken.json";
        log().write(name, Json.bytes(Map.of()), 0);
        Finding.require(!log().write(name, Json.bytes(List.of()), 0), "A name that was taken could be written again.");
    }

    private boolean isUsed(Source source, Set<SourceType.Family> families) {
        return source.catalog().list(migration).stream()
                .flatMap(table -> source.catalog().describe(table).stream())
                .flatMap(table -> table.columns().stream())
                .anyMatch(column -> families.contains(column.type().family()));
    }

    private static void requireNone(List<String> missing) {
        Finding.require(missing.isEmpty(), "Have an administrator run: " + String.join(" ", missing));
    }

    private static boolean passed(List<Finding> findings) {
        return findings.stream().noneMatch(finding -> finding.outcome() == Finding.Outcome.FAILED);
    }

    private Bucket log() {
        return context.buckets().apply(migration.buckets().log());
    }

    /** A pass holds for these accounts, this role and these buckets. */
    private String record() {
        SnowflakeSettings source = migration.source();
        GoogleSettings target = migration.target();
        return migration.name() + "/doctor/"
                + Hashes.brief(
                        EDITION,
                        source.account(),
                        source.role(),
                        source.database(),
                        source.storageIntegration(),
                        target.project(),
                        target.location(),
                        target.allowedLocations(),
                        migration.buckets())
                + ".json";
    }
}
