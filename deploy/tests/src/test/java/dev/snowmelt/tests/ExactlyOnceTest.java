package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.model.Service;
import dev.snowmelt.operator.host.Server;
import dev.snowmelt.sandbox.http.Hooks;
import dev.snowmelt.sandbox.http.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events are lost and repeated, replies are lost, handlers stall and processes stop; no row is lost or doubled. */
class ExactlyOnceTest {
    private static final String METERS =
            "CREATE TABLE METERS (METER VARCHAR, READING INT); INSERT INTO METERS VALUES ('m1', 100)";

    /** One handler stalls just before an effect, the other instance goes on for two more batches, and then it wakes. */
    @ParameterizedTest
    @ValueSource(strings = {"CREATE TRANSIENT TABLE", "CREATE STREAM", "COPY INTO", "\"load\"", "BEGIN TRANSACTION"})
    void aHandlerThatWakesLateChangesNothing(String effect, @TempDir Path folder) throws Exception {
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.serve(EnumSet.allOf(Service.class));
            rig.source(METERS);
            rig.start().expect(0);
            AtomicBoolean armed = new AtomicBoolean(true);
            CompletableFuture<Boolean> wake = new CompletableFuture<>();
            CompletableFuture<Reply> late = new CompletableFuture<>();
            rig.stack.sandbox().hooks().tap((service, call, proceed) -> {
                if (!call.text().contains(effect) || !armed.getAndSet(false)) {
                    return proceed.get();
                }
                wake.join();
                return late.completeAsync(proceed, Runnable::run).join();
            });

            rig.source("UPDATE METERS SET READING = 200; INSERT INTO METERS VALUES ('m2', 50), ('m3', 7), ('m3', 7)");
            rig.cli("sync").expect(0);
            rig.source("UPDATE METERS SET READING = 300 WHERE METER = 'm1'; DELETE FROM METERS WHERE METER = 'm2'");
            rig.cli("sync").expect(0);
            rig.source("INSERT INTO METERS VALUES ('m4', 4)");
            wake.complete(true);
            late.handle((reply, refused) -> true).get(1, TimeUnit.MINUTES);

            rig.cli("sync").expect(0);
            rig.cli("reconcile").expect(0);
            assertThat(rig.target("SELECT * FROM METERS")).containsExactlyInAnyOrder("m1|300", "m3|7", "m3|7", "m4|4");
            assertThat(rig.snapshots("METERS")).isEqualTo(1);
        }
    }

    /** The late unload ends while its batch is still open, after the other instance has unloaded the same rows. */
    @Test
    void twoHandlersDoNotBothUnloadAChunk(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.serve(EnumSet.allOf(Service.class));
            rig.source(METERS);
            rig.start().expect(0);
            AtomicBoolean armed = new AtomicBoolean(true);
            CompletableFuture<Boolean> wake = new CompletableFuture<>();
            CompletableFuture<Boolean> lateHandlerActed = new CompletableFuture<>();
            rig.stack.sandbox().hooks().tap((service, call, proceed) -> {
                boolean writesManifest = service.equals("storage")
                        && call.text().contains("\"rows_added\"")
                        && call.text().contains("\"files\"");
                if (call.text().contains("COPY INTO") && armed.getAndSet(false)) {
                    wake.orTimeout(1, TimeUnit.MINUTES).join();
                } else if (writesManifest && wake.complete(true)) {
                    lateHandlerActed.orTimeout(1, TimeUnit.MINUTES).join();
                } else if (writesManifest || call.text().contains("CANCEL_QUERY")) {
                    lateHandlerActed.complete(true);
                }
                return proceed.get();
            });

            rig.source("INSERT INTO METERS VALUES ('m2', 50)");
            rig.cli("sync").expect(0);

            assertThat(lateHandlerActed).isCompletedWithValue(true);
            assertThat(rig.log("METERS")).filteredOn("chunk-unloaded"::equals).hasSize(2);
            assertThat(rig.target("SELECT * FROM METERS")).containsExactlyInAnyOrder("m1|100", "m2|50");
        }
    }

    @Test
    void theNotificationStartsALoadAndATickRecoversALostOne(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            Hooks hooks = rig.stack.sandbox().hooks();
            rig.source(METERS);
            hooks.deliveries((subscription, attributes) -> "tick".equals(attributes.get("type")) ? 0 : 1);
            rig.start().expect(0);

            hooks.deliveries((subscription, attributes) -> attributes.containsKey("objectId") ? 0 : 1);
            rig.source("INSERT INTO METERS VALUES ('m2', 2)");
            rig.cli("sync").expect(0);
            assertThat(rig.target("SELECT COUNT(*) FROM METERS")).containsExactly("2");
        }
    }

    @Test
    void waitingBatchesSurviveARestartAndAreFolded(@TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(folder)) {
            rig.serve(EnumSet.complementOf(EnumSet.of(Service.CDC_APPLIER)));
            Server applier = rig.serve(EnumSet.of(Service.CDC_APPLIER));
            rig.source(METERS);
            rig.start().expect(0);
            applier.close();
            for (int reading = 2; reading <= 4; reading++) {
                int batches = reading;
                rig.source("UPDATE METERS SET READING = " + reading);
                rig.cli("sync", "--no-wait").expect(0);
                Rig.eventually(() -> assertThat(rig.log("METERS"))
                        .filteredOn("batch-loaded"::equals)
                        .hasSize(batches));
            }
        }
        try (Rig rig = Rig.serving(folder)) {
            rig.cli("sync").expect(0);
            assertThat(rig.target("SELECT * FROM METERS")).containsExactly("m1|4");
            assertThat(rig.log("METERS")).filteredOn("batch-applied"::equals).hasSize(2);
        }
    }

    @Test
    void anIdleTableCostsNothingAndLeavesNothingBehind(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.source(METERS);
            rig.start().expect(0);
            rig.source("DELETE FROM METERS");
            rig.cli("sync").expect(0);
            rig.cli("reconcile").expect(0);
            Rig.eventually(() -> assertThat(rig.log("METERS"))
                    .contains("verdict-announced")
                    .filteredOn("swept"::equals)
                    .isNotEmpty());
            Rig.eventually(() -> assertThat(rig.rows("source", "SHOW TABLES IN SCHEMA SNOWMELT"))
                    .isEmpty());
            Rig.eventually(() -> assertThat(rig.get("storage", "/storage/v1/b/sandbox-staging/o")
                            .path("items"))
                    .isEmpty());
            assertThat(rig.rows("source", "SHOW STREAMS IN SCHEMA SNOWMELT")).hasSize(1);
            assertThat(rig.target("SELECT table_name FROM snowmelt_sandbox.INFORMATION_SCHEMA.TABLES"))
                    .singleElement()
                    .asString()
                    .endsWith("_POSITION");

            Hooks hooks = rig.stack.sandbox().hooks();
            Map<String, Long> before = hooks.counts();
            List<String> entries = rig.log("METERS");
            Rig.eventually(() -> assertThat(hooks.counts().get("snowflake statements"))
                    .isGreaterThan(before.get("snowflake statements") + 20));
            Stream.of("snowflake warehouse statements", "bigquery load jobs", "bigquery query jobs")
                    .forEach(cost ->
                            assertThat(hooks.counts().get(cost)).as(cost).isEqualTo(before.get(cost)));
            assertThat(rig.log("METERS")).isEqualTo(entries);
        }
    }

    @Test
    void lagIsNotReportedAsADifference(@TempDir Path folder) throws IOException {
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.source(METERS + "; CREATE TABLE ALTERED AS SELECT 1 AS ID");
            rig.start().expect(0);
            rig.source(
                    "UPDATE METERS SET READING = 5; INSERT INTO METERS VALUES ('m2', 2); CREATE OR REPLACE TABLE ALTERED AS SELECT 2 AS ID");

            Rig.Run proof = rig.json("reconcile").expect(1);
            assertThat(proof.table("METERS").get("verdict").asText()).isEqualTo("match");
            assertThat(proof.table("METERS").get("position").asInt()).isEqualTo(1);
            assertThat(proof.table("ALTERED").get("verdict").asText()).isEqualTo("not-checked");
        }
    }
}
