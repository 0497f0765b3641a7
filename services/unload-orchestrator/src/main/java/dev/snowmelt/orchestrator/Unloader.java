package dev.snowmelt.orchestrator;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Manifest;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.proof.Mend;
import dev.snowmelt.model.proof.Sieve;
import dev.snowmelt.model.state.Batch;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.model.state.TableEntry;
import dev.snowmelt.runtime.Context;
import dev.snowmelt.runtime.LoggedQueries;
import dev.snowmelt.runtime.Trace;
import dev.snowmelt.runtime.Turn;
import java.util.List;

/** Unloads a profiled batch chunk by chunk, and writes its manifest last. */
final class Unloader {
    private static final String LISTING = "files.json";

    private final Context context;
    private final Source source;

    /** One chunk's files. They are kept beside the files, since Snowflake forgets a result after a day. */
    private record Listing(List<Manifest.DataFile> files) {}

    Unloader(Context context, Source source) {
        this.context = context;
        this.source = source;
    }

    void advance(Turn turn, Cut cut, Batch batch) {
        if (batch.rows() > 0 && cut.chunks().size() < cut.intent().chunks()) {
            unloadChunk(turn, cut, batch);
            return;
        }
        List<Manifest.DataFile> files = cut.chunks().stream()
                .flatMap(prefix -> listing(prefix).files().stream())
                .toList();
        if (!cut.unloaded()) {
            long rows = files.stream().mapToLong(Manifest.DataFile::rows).sum();
            if (rows != batch.rows()) {
                throw new Refusal("Snowflake unloaded " + rows + " rows of a batch that has " + batch.rows()
                        + ". Run `snowmelt sync` to take a new snapshot.");
            }
            turn.record(new TableEntry.BatchUnloaded(batch.number()));
        }
        Manifest manifest = new Manifest(
                Manifest.VERSION,
                turn.table(),
                batch.number(),
                batch.snapshot(),
                batch.rowsAdded(),
                batch.rowsRemoved(),
                batch.digest(),
                files,
                Trace.parent());
        context.staging().write(turn.names().manifest(batch.number()), Json.bytes(manifest), 0);
        turn.record(
                new TableEntry.ManifestWritten(batch.number()),
                state -> state.capture().cut() != null && state.capture().lastBatch() == batch.number());
    }

    private void unloadChunk(Turn turn, Cut cut, Batch batch) {
        int chunk = cut.chunks().size();
        LoggedQueries queries = LoggedQueries.ofCut(turn);
        String prefix = queries.unloadPrefix(turn.names().batchPrefix(batch.number()) + chunk + "-");
        Sieve sieve = batch.mends()
                ? Mend.read(context.staging(), turn.names(), batch.number()).sieve()
                : Sieve.ALL;
        List<Manifest.DataFile> files = queries.await(
                prefix, source.batches().unload(turn.names(), cut.intent(), batch.plan(), sieve, chunk, prefix));
        context.staging().write(prefix + LISTING, Json.bytes(new Listing(files)), 0);
        turn.record(new TableEntry.ChunkUnloaded(batch.number(), prefix));
    }

    private Listing listing(String prefix) {
        return context.staging()
                .read(prefix + LISTING)
                .map(json -> Json.read(json, Listing.class))
                .orElseThrow(
                        () -> new Refusal(
                                "Its staged files were deleted before they were loaded. Check the staging bucket's lifecycle rules, then run `snowmelt sync`."));
    }
}
