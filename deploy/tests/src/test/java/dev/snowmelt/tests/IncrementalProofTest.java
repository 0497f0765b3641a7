package dev.snowmelt.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.model.Polling;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.operator.view.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A proof is carried from batch to batch without a scan, until something happens that our own jobs do not explain. */
class IncrementalProofTest {
    @Test
    void onlyWhatIsUnexplainedIsScanned(@TempDir Path folder) throws IOException {
        List<String> tables = List.of("IDLE", "BUSY", "TAMPERED", "RACED", "ALTERED", "RESHAPED", "AGED");
        try (Rig rig = Rig.serving(folder)) {
            rig.onlyOnCommand();
            rig.source(tables.stream()
                    .map("CREATE TABLE %1$s (ID INT, N INT); INSERT INTO %1$s VALUES (1, 1), (2, 2);"::formatted)
                    .collect(joining()));
            rig.start().expect(0);
            assertThat(tables).map(rig.json("reconcile").expect(0)::verdict).containsOnly("match full");

            rig.source("UPDATE BUSY SET N = 5 WHERE ID = 1");
            rig.json("sync").expect(0);
            assertThat(rig.cost(
                            "bigquery bytes scanned",
                            () -> assertThat(rig.cost(
                                            "snowflake bytes scanned",
                                            () -> assertThat(tables)
                                                    .map(rig.json("reconcile").expect(0)::verdict)
                                                    .containsOnly("match carried")))
                                    .isZero()))
                    .isZero();

            // A later batch must not cover the write up, nor one whose job is under way.
            rig.tamper("UPDATE TAMPERED SET N = 9 WHERE ID = 1; ALTER TABLE RESHAPED DROP COLUMN N");
            AtomicBoolean armed = new AtomicBoolean(true);
            rig.stack.sandbox().hooks().tap((service, call, proceed) -> {
                if (call.text().contains("BEGIN TRANSACTION")
                        && call.text().contains("RACED")
                        && armed.getAndSet(false)) {
                    rig.tamper("UPDATE RACED SET N = 9 WHERE ID = 1");
                }
                return proceed.get();
            });
            rig.source("INSERT INTO TAMPERED VALUES (3, 3); INSERT INTO RACED VALUES (3, 3)");
            rig.json("sync").expect(0);
            rig.source("ALTER TABLE ALTERED ADD COLUMN W INT DEFAULT 7");
            rig.append("overrides: {AGED: {full_every: 1s}}\n");

            Rig.Run proof = rig.json("reconcile").expect(1);

            assertThat(tables.stream()
                            .map(table -> table + " " + proof.verdict(table) + " "
                                    + proof.table(table)
                                            .at("/proof/basis/reason")
                                            .asText()))
                    .containsExactly(
                            "IDLE match carried ",
                            "BUSY match carried ",
                            "TAMPERED differs full it has no match to build on",
                            "RACED differs full a job that is not ours wrote to the target",
                            "ALTERED match full the source was altered",
                            "RESHAPED differs ",
                            "AGED match full its last full scan is older than 1 second");
            assertThat(rig.json("reconcile", "IDLE", "--full").verdict("IDLE")).isEqualTo("match full");
            assertThat(rig.json("reconcile", "RACED").verdict("RACED")).isEqualTo("differs full");

            rig.stack.sandbox().hooks().tap((service, call, proceed) -> {
                if (call.text().contains("INFORMATION_SCHEMA.JOBS")) {
                    Rig.rewrite(call, "region-us", "region-no");
                }
                return proceed.get();
            });
            assertThat(rig.cost(
                            "snowflake bytes scanned",
                            () -> assertThat(rig.json("reconcile", "BUSY").verdict("BUSY"))
                                    .isEqualTo("match target-scan")))
                    .isZero();
        }
    }

    @Test
    @Tag("long")
    void twoHundredReconciliationsUnderLiveWritesRaiseNoAlarm(@TempDir Path folder) throws Exception {
        List<String> tables = IntStream.range(0, 8).mapToObj(i -> "T" + i).toList();
        try (Rig rig = Rig.serving(folder)) {
            rig.followClosely();
            rig.source(tables.stream()
                    .map(table -> "CREATE TABLE %1$s (ID INT %2$s, N INT); INSERT INTO %1$s VALUES (1, 1), (2, 2);"
                            .formatted(table, table.compareTo("T4") < 0 ? "PRIMARY KEY" : ""))
                    .collect(joining()));
            rig.start().expect(0);
            AtomicBoolean writing = new AtomicBoolean(true);
            CompletableFuture<Void> writer =
                    CompletableFuture.runAsync(() -> write(rig, tables, writing), task -> new Thread(task).start());
            List<String> verdicts = new ArrayList<>();
            Set<String> positions = new HashSet<>();
            for (int round = 0; round < 25; round++) {
                Rig.Run proof = round % 2 == 0 ? rig.json("reconcile", "--full") : rig.json("reconcile");
                tables.forEach(table -> verdicts.add(proof.verdict(table)));
                tables.forEach(table -> positions.add(table + proof.table(table).at("/proof/position")));
            }
            writing.set(false);
            writer.get();

            assertThat(verdicts).hasSize(200).containsOnly("match full", "match carried");
            assertThat(positions).as("syncing went on").hasSizeGreaterThan(2 * tables.size());
        }
    }

    private static void write(Rig rig, List<String> tables, AtomicBoolean writing) {
        Random random = new Random(1);
        List<String> changes = List.of(
                "INSERT INTO %s VALUES (%2$d, 0), (%2$d, 0)",
                "UPDATE %s SET N = N + 1 WHERE ID <= %d", "DELETE FROM %s WHERE ID = %d");
        try (Console source = rig.stack.deployment().sourceConsole(null)) {
            while (writing.get()) {
                Rows.of(
                        source,
                        changes.get(random.nextInt(3))
                                .formatted(tables.get(random.nextInt(tables.size())), random.nextInt(5)));
                Polling.sleep(Duration.ofMillis(250));
            }
        }
    }
}
