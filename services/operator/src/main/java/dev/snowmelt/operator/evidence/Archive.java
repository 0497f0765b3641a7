package dev.snowmelt.operator.evidence;

import dev.snowmelt.eventlog.DamagedLog;
import dev.snowmelt.model.ports.Bucket;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A bundle's files, read like the bucket that the log's came from. */
final class Archive implements Bucket {
    private static final int LARGEST_FILE = 256 << 20;

    private final ZipFile zip;

    private final TreeSet<String> names;

    Archive(ZipFile zip) {
        this.zip = zip;
        List<String> listed = zip.stream()
                .filter(entry -> !entry.isDirectory())
                .map(ZipEntry::getName)
                .toList();
        names = new TreeSet<>(listed);
        if (names.size() < listed.size()) {
            throw new DamagedLog("It has two files of one name.");
        }
    }

    Set<String> names() {
        return names;
    }

    byte[] require(String name) {
        return read(name).orElseThrow(() -> new DamagedLog("It lacks " + name + "."));
    }

    @Override
    public Optional<byte[]> read(String name) {
        if (!names.contains(name)) {
            return Optional.empty();
        }
        try (InputStream in = zip.getInputStream(zip.getEntry(name))) {
            byte[] bytes = in.readNBytes(LARGEST_FILE);
            if (in.read() >= 0) {
                throw new DamagedLog(name + " has more than 256 MiB, which no file of a bundle has.");
            }
            return Optional.of(bytes);
        } catch (IOException e) {
            throw new DamagedLog(name + " cannot be unpacked.");
        }
    }

    @Override
    public List<String> list(String prefix, int limit) {
        return names.tailSet(prefix).stream()
                .takeWhile(name -> name.startsWith(prefix))
                .limit(limit)
                .toList();
    }

    @Override
    public long generation(String name) {
        return names.contains(name) ? 1 : 0;
    }

    @Override
    public Optional<String> location() {
        return Optional.empty();
    }

    @Override
    public boolean write(String name, byte[] json, long generation) {
        throw new UnsupportedOperationException("a bundle is only read");
    }

    @Override
    public void delete(String name) {
        throw new UnsupportedOperationException("a bundle is only read");
    }
}
