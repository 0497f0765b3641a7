package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.Service;
import dev.snowmelt.operator.host.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A copied table and two intakes go through a {@link Storm}, with two instances of each service, one of which is
 * killed and started again. Plain lists and maps say what must be there in the end.
 */
class FaultRunTest {
    private static final int ROUNDS = 10;

    private final List<String> tally = new ArrayList<>();
    private final List<String> visits = new ArrayList<>();
    private final Map<Integer, Integer> stock = new TreeMap<>();

    @Test
    @Tag("long")
    void norWithTheNextSeeds(@TempDir Path folder) throws IOException {
        for (long seed : List.of(2L, 3L)) {
            new FaultRunTest().run(seed, folder.resolve("seed" + seed));
        }
    }

    /** A run mostly waits, so {@code -Dwidth} of them go side by side. */
    @Test
    void nothingIsLostOrDoubled(@TempDir Path folder) {
        assertThat(Parallel.map(
                        Rig.seeds().boxed().toList(),
                        Integer.getInteger("width", 4),
                        seed -> failureOf(seed, folder.resolve("seed" + seed))))
                .as("the seeds that failed, for -Dseed")
                .containsOnly("");
    }

    private static String failureOf(long seed, Path folder) {
        try {
            new FaultRunTest().run(seed, folder);
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            System.out.println("seed " + seed + " passed");
            return "";
        } catch (IOException | RuntimeException | AssertionError e) {
            System.out.println("seed " + seed + " failed: " + Throwables.getStackTraceAsString(e));
            return "seed " + seed + ": " + e;
        }
    }

    private void run(long seed, Path folder) throws IOException {
        Random random = new Random(seed);
        List<String> changes = changeFiles(random);
        try (Rig rig = new Rig(folder)) {
            rig.followClosely();
            rig.append("""
                    incoming:
                      visits: {target: raw.visits, lag: 1s, columns: {ID: INT64}}
                      stock: {target: raw.stock, lag: 1s, mode: changes, key: [K], order_by: AT, columns: {K: INT64, V: INT64, AT: INT64}}
                    """);
            rig.serve(EnumSet.allOf(Service.class));
            rig.source("CREATE TABLE TALLY (K INT, V INT)");
            rig.start().expect(0);
            Server second = rig.serve(EnumSet.allOf(Service.class));
            try (Storm storm = new Storm(rig.stack.sandbox().hooks(), seed)) {
                for (int round = 0; round < ROUNDS; round++) {
                    rig.source(change(random).replaceFirst(" ", " " + Storm.CALM));
                    visits.add("" + round);
                    rig.drop("visits/today.csv", "ID\n" + round);
                    for (int file : List.of(round, random.nextInt(ROUNDS))) {
                        rig.drop("stock/" + file + (random.nextBoolean() ? "" : "-again-" + round), changes.get(file));
                    }
                    rig.cli(round % 5 == 3 ? "reconcile" : "sync", "--no-wait").expect(0);
                    Polling.sleep(Duration.ofMillis(400));
                    if (random.nextInt(ROUNDS) == 0) {
                        second.close();
                        second = rig.serve(EnumSet.allOf(Service.class));
                    }
                }
                storm.wakeStalled();
                Polling.sleep(Duration.ofSeconds(1));
            }
            // A new instance sweeps for the files whose notifications were lost.
            rig.serve(EnumSet.of(Service.GCS_LOADER));
            check(rig);
            // So does it for what late handlers have left.
            rig.serve(EnumSet.of(Service.UNLOAD_ORCHESTRATOR, Service.GCS_LOADER));
            Rig.eventually(
                    () -> assertThat(rig.leftovers()).singleElement().asString().contains("_STREAM_"));
        }
    }

    private void check(Rig rig) {
        rig.cli("sync").expect(0);
        rig.cli("reconcile", "--full").expect(0);
        assertThat(rig.target("SELECT * FROM TALLY")).containsExactlyInAnyOrderElementsOf(tally);
        assertThat(rig.entries("TALLY")
                        .map(entry -> entry.at("/data/result/verdict").asText())
                        .filter(verdict -> !verdict.isEmpty()))
                .containsOnly("match");
        assertThat(rig.snapshots("TALLY"))
                .as("a fault must not cost a snapshot")
                .isEqualTo(1);
        assertThat(rig.intake("visits", ROUNDS).get("set_aside")).isEmpty();
        assertThat(rig.target("SELECT * FROM raw.visits")).containsExactlyInAnyOrderElementsOf(visits);
        Rig.eventually(() -> assertThat(rig.target("SELECT K, V FROM raw.stock"))
                .containsExactlyInAnyOrderElementsOf(stock.entrySet().stream()
                        .map(row -> row.getKey() + "|" + row.getValue())
                        .toList()));
    }

    private String change(Random random) {
        int key = random.nextInt(4);
        int value = random.nextInt(3);
        switch (random.nextInt(4)) {
            case 0 -> {
                tally.removeIf(row -> row.startsWith(key + "|"));
                return "DELETE FROM TALLY WHERE K = " + key;
            }
            case 1 -> {
                tally.replaceAll(row -> row.startsWith(key + "|") ? key + "|" + value : row);
                return "UPDATE TALLY SET V = " + value + " WHERE K = " + key;
            }
            default -> {
                tally.addAll(Collections.nCopies(2, key + "|" + value));
                return "INSERT INTO TALLY VALUES (%1$d, %2$d), (%1$d, %2$d)".formatted(key, value);
            }
        }
    }

    /** A stream's rows, each in a file chosen by chance, so that an update's halves are mostly apart. */
    private List<String> changeFiles(Random random) {
        List<StringBuilder> files = Stream.generate(
                        () -> new StringBuilder("K,V,AT,METADATA$ACTION,METADATA$ISUPDATE\n"))
                .limit(ROUNDS)
                .toList();
        for (int at = 0; at < 40; at++) {
            int key = random.nextInt(8);
            Integer before = stock.remove(key);
            if (before != null) {
                files.get(random.nextInt(ROUNDS)).append(key + "," + before + "," + at + ",DELETE,false\n");
            }
            if (before == null || random.nextBoolean()) {
                stock.put(key, random.nextInt(100));
                files.get(random.nextInt(ROUNDS)).append(key + "," + stock.get(key) + "," + at + ",INSERT,false\n");
            }
        }
        return files.stream().map(StringBuilder::toString).toList();
    }
}
