package dev.snowmelt.operator.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.net.UrlEscapers;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.operator.Exit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Writes files into a folder, and never over one that a person has written or edited. */
public final class OwnFiles {
    public static final String RECORD = ".snowmelt-written.json";
    private static final int VERSION = 1;

    private record Written(int version, Map<String, String> digests) {}

    private OwnFiles() {}

    /** @return the names that were left as they are */
    public static List<String> write(Path folder, Map<String, String> files) throws IOException {
        Path root = Files.createDirectories(folder).toRealPath();
        Map<String, String> digests = new ConcurrentHashMap<>(written(root.resolve(RECORD)));
        try {
            return List.copyOf(files.entrySet()).parallelStream()
                    .filter(file -> !write(root, file.getKey(), file.getValue().getBytes(UTF_8), digests))
                    .map(Map.Entry::getKey)
                    .sorted()
                    .toList();
        } finally {
            Files.write(root.resolve(RECORD), Json.bytes(new Written(VERSION, new TreeMap<>(digests))));
        }
    }

    /** A name of any characters as that of one file. */
    public static String fileName(String name) {
        return UrlEscapers.urlFormParameterEscaper().escape(name).replaceFirst("^\\.", "%2E");
    }

    private static Map<String, String> written(Path record) throws IOException {
        if (!Files.exists(record)) {
            return Map.of();
        }
        try {
            Written written = Json.read(Files.readAllBytes(record), Written.class);
            if (written.version() == VERSION) {
                return written.digests();
            }
        } catch (UncheckedIOException damaged) {
            // Told below.
        }
        throw new Exit.Stop(Exit.WRONG_CALL, record + " is damaged, or from a later release. Name another folder.");
    }

    private static boolean write(Path root, String name, byte[] contents, Map<String, String> digests) {
        Path file = root.resolve(name).normalize();
        if (!file.startsWith(root)) {
            throw new Exit.Stop(Exit.WRONG_CALL, name + " would lie outside " + root + ". Rename it.");
        }
        try {
            String wanted = digest(contents);
            String found = file.toFile().exists() ? digest(Files.readAllBytes(file)) : null;
            if (!wanted.equals(found)) {
                if (found != null && !found.equals(digests.get(name))) {
                    return false;
                }
                if (!requireNonNull(file.getParent()).toFile().isDirectory()) {
                    Files.createDirectories(file.getParent());
                }
                Files.write(file, contents);
                digests.put(name, wanted);
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String digest(byte[] contents) {
        return Hashing.murmur3_128().hashBytes(contents).toString();
    }
}
