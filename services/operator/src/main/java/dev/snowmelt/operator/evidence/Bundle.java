package dev.snowmelt.operator.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Keys;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.eventlog.DamagedLog;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.operator.Exit;
import dev.snowmelt.runtime.Context;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * A ZIP file with the log's objects under their own names, a summary, and a signed index. The index has each series'
 * last hash, which stands for all its entries.
 */
public final class Bundle {
    private static final int VERSION = 1;
    private static final String INDEX = "index.json";
    private static final String SIGNATURE = "index.sig";

    /** @param files the SHA-256 of each file that is no log entry */
    private record Index(
            int version,
            String migration,
            Instant at,
            Map<String, CutoverEntry.Anchor> series,
            Map<String, String> files) {}

    private Bundle() {}

    /** @param pointedAt the log entry that a wave's pointer names, or 0 */
    public static Summary write(Path file, Context context, ToLongFunction<Wave> pointedAt, PrivateKey key)
            throws IOException {
        Migration migration = context.migration();
        migration
                .cutover()
                .waves()
                .forEach(wave -> Audit.requireEntry(context.journal(), pointedAt.applyAsLong(wave), wave.pointer()));
        Path draft = Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), "evidence", ".part");
        try {
            Audit audit;
            try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                audit = new Audit(migration.name(), context.journal(), (name, bytes) -> add(zip, name, bytes));
                Map<String, byte[]> files = new TreeMap<>(Map.of(
                        "summary.json",
                        Json.bytes(audit.summary()),
                        "report.html",
                        audit.summary().page().html().getBytes(UTF_8)));
                byte[] index = Json.bytes(new Index(
                        VERSION,
                        migration.name(),
                        context.clock().instant(),
                        audit.heads(),
                        Maps.transformValues(files, Hashes::sha256)));
                files.forEach((name, bytes) -> add(zip, name, bytes));
                add(zip, INDEX, index);
                add(zip, SIGNATURE, Keys.sign(key, index).getBytes(UTF_8));
            }
            Files.move(draft, file);
            return audit.summary();
        } catch (Audit.Overtaken e) {
            throw new Exit.Stop(
                    Exit.SERVICE_FAILED,
                    "A command was carried out while the log was being read, so no bundle was written. Run this again.");
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** The summary is made anew from the log's entries. */
    public static Summary verify(Path file, String publicKey) {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            Archive archive = new Archive(zip);
            byte[] signed = archive.require(INDEX);
            if (!Keys.verifies(publicKey, signed, new String(archive.require(SIGNATURE), UTF_8))) {
                throw new DamagedLog("This key did not sign it, or its index was changed.");
            }
            Index index = Json.read(signed, Index.class);
            if (index.version() > VERSION) {
                throw new Exit.Stop(Exit.WRONG_CALL, file + " was written by a later release. Upgrade Snowmelt.");
            }
            Set<String> covered = Sets.newConcurrentHashSet(
                    Sets.union(Set.of(INDEX, SIGNATURE), index.files().keySet()));
            index.files()
                    .forEach((name, hash) ->
                            require(Hashes.sha256(archive.require(name)).equals(hash), name + " was changed."));
            Audit audit = new Audit(
                    index.migration(),
                    new Journal(archive, index.migration(), "auditor", Clock.systemUTC()),
                    (name, bytes) -> covered.add(name));
            Set<String> altered = Maps.filterEntries(
                            index.series(),
                            series -> !series.getValue().equals(audit.heads().get(series.getKey())))
                    .keySet();
            require(
                    altered.isEmpty(),
                    "The last entries of these series were changed, cut off or added: " + Words.list(altered) + ".");
            Set<String> added = Sets.difference(archive.names(), covered);
            require(added.isEmpty(), "These files were added to it: " + Words.list(added) + ".");
            return audit.summary();
        } catch (IOException e) {
            throw new DamagedLog("It is not a whole ZIP file.");
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new DamagedLog(otherwise);
        }
    }

    private static void add(ZipOutputStream zip, String name, byte[] bytes) {
        try {
            synchronized (zip) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
