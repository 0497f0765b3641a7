package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.NoCredentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.common.reflect.Reflection;
import dev.snowmelt.bigquery.BigQueryTarget;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.GoogleSettings;
import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.Planner;
import dev.snowmelt.model.plan.Profile;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.Target;
import dev.snowmelt.model.ports.TargetApplies;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.GoogleClients;
import io.restassured.RestAssured;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The load, apply and proof code against bqemulator, with the sandbox as the source. The emulator reads {@code gs://}
 * from a folder, to which the unloaded files are copied. It prints decimals and times in ways of its own, so the table
 * has none.
 */
class EmulatorCheck {
    private static final Duration LIMIT = Duration.ofMinutes(1);
    private static final TableName TABLE = new TableName("SANDBOX", "PUBLIC", "METERS");

    private final Names names = new Names("sandbox", UUID.randomUUID().toString(), TABLE);
    private final TableOptions options = TableOptions.inDataset("d" + names.owner());
    private Context sandbox;
    private Source source;
    private Target target;

    @Test
    void aSnapshotAndChangesArriveOnceAndAreProved(@TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(folder)) {
            sandbox = rig.stack.deployment().context("check");
            source = rig.stack.deployment().sources().fresh();
            URI url = URI.create(System.getProperty("bigquery.emulator"));
            GoogleSettings settings = new GoogleSettings(
                    "sandbox", "US", List.of("US"), "", new GoogleSettings.Endpoints(url, url, url, null, null));
            BigQuery client = GoogleClients.bigQuery(
                    "checker", BigQueryOptions.newBuilder(), settings, NoCredentials.getInstance());
            target = new BigQueryTarget(() -> adapted(client), sandbox.migration(), "checker");
            target.tables().prepare();
            source.batches().prepare();
            rig.source("CREATE TABLE METERS (METER VARCHAR, READING INT, WORKS BOOLEAN) CHANGE_TRACKING = TRUE;"
                    + "INSERT INTO METERS VALUES ('m1', 100, TRUE), ('m2', 7, NULL), ('m2', 7, NULL)");

            TargetApplies.Change snapshot = load(1, Cut.Method.INITIAL_ROWS, null);
            assertThat(target.applies().apply(names.job("apply", 1), snapshot, LIMIT))
                    .isPresent();
            rig.source(
                    "UPDATE METERS SET READING = 200 WHERE METER = 'm1'; DELETE FROM METERS WHERE METER = 'm2'; INSERT INTO METERS (METER, READING) VALUES ('m2', 7)");
            TargetApplies.Change changes = load(2, Cut.Method.CHANGES, snapshot.plan());
            assertThat(target.applies().apply(names.job("apply", 2), changes, LIMIT))
                    .isPresent();

            assertThatThrownBy(() -> target.applies().apply(names.job("again", 2), changes, LIMIT))
                    .isInstanceOfSatisfying(
                            Fault.class, fault -> assertThat(fault.kind()).isEqualTo(Fault.Kind.DIVERGED));
            assertThat(client.listTableData(changes.plan().target().dataset(), "METERS")
                            .iterateAll())
                    .extracting(row ->
                            List.of(row.get(0).getStringValue(), row.get(1).getStringValue()))
                    .containsExactlyInAnyOrder(List.of("m1", "200"), List.of("m2", "7"));
            TargetName pin = names.work(names.pin(1, 2));
            assertThat(target.proofs().pin(pin, changes.plan().target()).run(names.job("pin", 2), null, LIMIT))
                    .isPresent();

            // The emulator runs the digest, but lacks the result table that the Java client reads it from.
            String job = names.job("digest", 2);
            assertThatThrownBy(() -> target.proofs()
                            .sums(pin, changes.plan(), Grouping.of(2))
                            .run(job, null, LIMIT))
                    .hasMessageContaining("has expired");
            List<String> row = RestAssured.get(url + "/bigquery/v2/projects/sandbox/queries/" + job)
                    .path("rows[0].f.v");
            assertThat(new Digest(Long.parseLong(row.get(0)), row.get(1).replaceFirst("\\.0+$", "")))
                    .isEqualTo(
                            source.proofs().digest(changes.plan(), null, null).run());
        }
    }

    /**
     * The emulator lacks {@code @@row_count}, and IF NOT EXISTS with CLONE. Its temporary
     * tables outlive their script, and its sums need a cast back to INT64.
     */
    private static BigQuery adapted(BigQuery client) {
        return Reflection.newProxy(BigQuery.class, (proxy, method, arguments) -> {
            if (arguments[0] instanceof JobInfo job && job.getConfiguration() instanceof QueryJobConfiguration query) {
                arguments[0] = JobInfo.of(
                        job.getJobId(),
                        query.toBuilder()
                                .setQuery(query.getQuery()
                                        .replaceAll("(?m)^SELECT IF\\(@@row_count.*$", "")
                                        .replace("CREATE TEMP TABLE", "CREATE OR REPLACE TEMP TABLE")
                                        .replaceAll("IF NOT EXISTS (.* CLONE )", "$1")
                                        .replace("w.copies", "CAST(w.copies AS INT64)"))
                                .build());
            }
            return method.invoke(client, arguments);
        });
    }

    private TargetApplies.Change load(long batch, Cut.Method method, TablePlan before) throws IOException {
        SourceTable table = source.catalog().describe(TABLE).orElseThrow();
        Cut.Intent cut = new Cut.Intent(batch, method, "", null, null, table, new Inspection("", List.of()), "", 1);
        TablePlan plan = new Planner(table, options, before).draft();
        source.batches().save(names, cut, plan).run();
        source.batches().openNextStream(names, cut);
        Profile profile = source.batches().profile(names, cut, plan).run();
        List<String> uris = new ArrayList<>();
        for (Manifest.DataFile file : source.batches()
                .unload(names, cut, plan, Sieve.ALL, 0, names.batchPrefix(batch))
                .run()) {
            Path copy = Path.of(System.getProperty("bigquery.emulator.files"), "staging", file.name());
            Files.createDirectories(copy.getParent());
            Files.write(copy, sandbox.staging().read(file.name()).orElseThrow());
            uris.add("gs://staging/" + file.name());
        }
        target.tables().create(names, plan, 0);
        List<String> staged = names.stagingTables(batch, 1, 1);
        assertThat(target.loads().load(names.job("load", batch), staged.get(0), plan, uris, LIMIT))
                .contains(profile.rowsAdded() + profile.rowsRemoved());
        return new TargetApplies.Change(
                names,
                batch - 1,
                batch,
                cut.isSnapshot(),
                before,
                plan,
                staged,
                profile.rowsRemoved() > 0,
                profile.digest(),
                null);
    }
}
