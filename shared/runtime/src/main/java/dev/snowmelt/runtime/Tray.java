package dev.snowmelt.runtime;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.ports.FileStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where an intake's files lie on their way. A load cannot name a generation, so each is copied to the staging bucket,
 * where it waits under its shape. One that is done with leaves a mark in the log's bucket, which keeps a repeat out.
 */
public record Tray(Context context, Intake intake) {
    /** The shape of files that cannot be loaded. */
    public static final String UNREADABLE = "unreadable";

    /** The same contents under the same name are the same file, whatever their generation. */
    public static String idOf(FileStore.File file) {
        return Hashes.sha256(Json.bytes(List.of(file.name(), file.size(), file.checksum())))
                .substring(0, 24);
    }

    public void put(FileStore.File file, String shape) {
        context.files().copy(file, bucket(), prefix() + shape + "/" + idOf(file));
    }

    /** Each as its shape and id. */
    public List<String> waiting(int most) {
        return context.staging().list(prefix(), most).stream()
                .map(name -> name.substring(prefix().length()))
                .toList();
    }

    public Optional<FileStore.File> describe(String waiting) {
        return context.files().describe(bucket(), prefix() + waiting, null);
    }

    public Optional<FileStore.Origin> origin(String waiting) {
        return context.files().origin(bucket(), prefix() + waiting);
    }

    public String uri(String waiting) {
        return "gs://" + bucket() + "/" + prefix() + waiting;
    }

    public void remove(String waiting) {
        context.staging().delete(prefix() + waiting);
    }

    public boolean isDone(String id) {
        return marks().generation(mark(id)) != 0;
    }

    public void markDone(String id) {
        marks().write(mark(id), Json.bytes(Map.of("version", 1)), 0);
    }

    private String bucket() {
        return context.migration().buckets().staging();
    }

    private String prefix() {
        return context.migration().name() + "/incoming/" + intake.name() + "/";
    }

    private Bucket marks() {
        return context.buckets().apply(context.migration().buckets().log());
    }

    private String mark(String id) {
        return context.migration().name() + "/intakes/" + intake.name() + "/done/" + id;
    }
}
