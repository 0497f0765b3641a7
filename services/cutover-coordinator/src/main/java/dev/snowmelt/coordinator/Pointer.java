package dev.snowmelt.coordinator;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Phase;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.ports.SecretVersions;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.runtime.Context;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The object or secret that tells applications which warehouse to use. */
record Pointer(SecretVersions secrets) {
    private static final String SECRET = "secret:";

    enum Warehouse {
        SNOWFLAKE,
        BIGQUERY
    }

    /** @param entry rises with every change, so that a reader can ignore one that comes late */
    record Contents(
            int version, String migration, @Nullable String wave, Warehouse warehouse, long entry, Instant since) {
        static Contents of(Scene scene, Warehouse warehouse) {
            Cutover cutover = scene.cutover();
            return new Contents(
                    1,
                    scene.context().migration().name(),
                    scene.label(),
                    warehouse,
                    cutover.entered(),
                    cutover.enteredAt());
        }
    }

    /**
     * An object's generation is read before the log is checked, and every phase that owns the pointer rewrites it. So
     * a handler that stalls here finds its generation gone.
     */
    void point(Scene scene, String pointer, Warehouse warehouse) {
        byte[] contents = Json.bytes(Contents.of(scene, warehouse));
        if (pointer.startsWith(SECRET)) {
            if (scene.latest().isInPhaseOf(scene)) {
                secrets.add(pointer.substring(SECRET.length()), contents);
                Optional.of(scene.latest())
                        .filter(latest -> !latest.isInPhaseOf(scene))
                        .ifPresent(latest -> mend(latest, pointer));
            }
            return;
        }
        Bucket bucket = bucket(scene.context(), pointer);
        while (true) {
            long generation = bucket.generation(object(pointer));
            if (!scene.latest().isInPhaseOf(scene) || bucket.write(object(pointer), contents, generation)) {
                return;
            }
        }
    }

    /** Empty also if it holds something that we did not write. */
    Optional<Contents> read(Context context, String pointer) {
        Optional<byte[]> found = pointer.startsWith(SECRET)
                ? secrets.latest(pointer.substring(SECRET.length()))
                : bucket(context, pointer).read(object(pointer));
        try {
            return found.map(bytes -> Json.read(bytes, Contents.class));
        } catch (UncheckedIOException e) {
            return Optional.empty();
        }
    }

    /** A secret takes no precondition, so a version that came late is covered with a new one. */
    void mend(Scene scene, String pointer) {
        Phase phase = scene.cutover().phase();
        if (!pointer.startsWith(SECRET) || phase == Phase.REPOINTING || phase == Phase.UNPOINTING) {
            return;
        }
        Warehouse right = phase.isHandedOver() ? Warehouse.BIGQUERY : Warehouse.SNOWFLAKE;
        if (read(scene.context(), pointer)
                .filter(found -> found.warehouse() != right)
                .isPresent()) {
            point(scene, pointer, right);
        }
    }

    private static Bucket bucket(Context context, String pointer) {
        return context.buckets().apply(pointer.split("/", 4)[2]);
    }

    private static String object(String pointer) {
        return pointer.split("/", 4)[3];
    }
}
