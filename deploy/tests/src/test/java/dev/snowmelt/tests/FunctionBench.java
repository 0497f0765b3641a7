package dev.snowmelt.tests;

import com.google.common.collect.Maps;
import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Service;
import dev.snowmelt.sandbox.Sandbox;
import dev.snowmelt.sandbox.files.CsvHints;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.awaitility.Awaitility;

/** The packaged functions' memory and cold start. */
record FunctionBench(Bench bench, Path folder, long rows) {
    private static final int STARTS = 3;

    void run() throws IOException {
        Map<Service, Long> few = peaks(rows / 10);
        Map<Service, Long> many = peaks(rows);
        System.out.printf(
                "%nPeak memory in a snapshot and a proof of %s, and of a tenth of them%n", Words.count(rows, "row"));
        many.forEach((service, bytes) ->
                System.out.printf("  %s: %d and %d MiB%n", service.label(), bytes >> 20, few.get(service) >> 20));
        bench.atMost("MiB, the largest", (double) (Collections.max(many.values()) >> 20), 300);
        bench.atMost(
                "times that at a tenth of the rows",
                many.keySet().stream()
                        .mapToDouble(service -> (double) many.get(service) / few.get(service))
                        .max()
                        .orElseThrow(),
                1.1);

        try (Rig rig = Rig.unrecorded(folder.resolve("cold"))) {
            Path jar = Rig.ROOT.resolve(
                    "deploy/tests/peers/empty-function/target/deployment/empty-function-0.1.0-runner.jar");
            double empty = coldStart(() -> FunctionProcess.start(jar, FunctionProcess.EVENTARC, rig));
            System.out.printf(
                    Locale.ROOT,
                    "%nFrom launch until a tick is handled, the median of %d%n  an empty function: %.2f s%n",
                    STARTS,
                    empty);
            for (Service service : List.of(Service.CDC_APPLIER, Service.UNLOAD_ORCHESTRATOR)) {
                double ours = coldStart(() -> FunctionProcess.start(service, FunctionProcess.PUSH, rig));
                System.out.printf(Locale.ROOT, "  %s: %.2f s%n", service.label(), ours);
                bench.atMost("times as long", ours / empty, 1.5);
            }
        }
    }

    private Map<Service, Long> peaks(long count) throws IOException {
        Map<Service, FunctionProcess> functions = new EnumMap<>(Service.class);
        try (Rig rig = Rig.unrecorded(folder.resolve("memory" + count))) {
            rig.stack
                    .sandbox()
                    .importer()
                    .load(new BenchRows("rows" + count, count, 1, true).parquet(folder), CsvHints.NONE);
            for (Service service : Service.values()) {
                FunctionProcess function = FunctionProcess.start(service, FunctionProcess.PUSH, rig);
                functions.put(service, function);
                tick(function);
                rig.stack.pushTo(service, Sandbox.url(function.port()));
            }
            rig.start().expect(0);
            rig.cli("reconcile").expect(0);
            return new EnumMap<>(Maps.transformValues(functions, function -> Timed.peakBytes(function.process())));
        } finally {
            functions.values().forEach(FunctionProcess::close);
        }
    }

    private interface Launcher {
        FunctionProcess launch() throws IOException;
    }

    private static double coldStart(Launcher launcher) throws IOException {
        double[] seconds = new double[STARTS];
        for (int i = 0; i < STARTS; i++) {
            long start = System.nanoTime();
            try (FunctionProcess function = launcher.launch()) {
                tick(function);
                seconds[i] = (System.nanoTime() - start) / 1e9;
            }
        }
        Arrays.sort(seconds);
        return seconds[STARTS / 2];
    }

    private static void tick(FunctionProcess function) {
        byte[] body = Json.bytes(Map.of(
                "message", Map.of("data", new Event("tick", "sandbox", new Payload.Tick()).encode(Instant.now()))));
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        HttpRequest request = HttpRequest.newBuilder(Sandbox.url(function.port()))
                .headers(
                        "Content-Type",
                        "application/json",
                        "ce-specversion",
                        "1.0",
                        "ce-id",
                        "1",
                        "ce-source",
                        "//bench",
                        "ce-type",
                        "google.cloud.pubsub.topic.v1.messagePublished")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        Awaitility.await()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> client.send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode()
                        == 200);
    }
}
