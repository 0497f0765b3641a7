package dev.snowmelt.runtime;

import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.contracts.config.MigrationFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.logging.Logger;

/**
 * The migration file as it is now, so that a mended table is tried again without a restart. A file that has become
 * invalid, or that points elsewhere, is reported and not taken.
 */
public final class MigrationWatch implements Supplier<Migration> {
    private static final Logger LOG = Logger.getLogger(MigrationWatch.class.getName());

    private final Path file;
    private Migration current;
    private List<Object> readAt;

    public MigrationWatch(Path file) {
        this.file = file;
        readAt = modified(file);
        current = MigrationFile.read(file);
    }

    @Override
    public synchronized Migration get() {
        List<Object> modified = modified(file);
        if (!Objects.equals(modified, readAt)) {
            readAt = modified;
            try {
                Migration next = MigrationFile.read(file);
                if (fixedPart(next).equals(fixedPart(current))) {
                    current = next;
                } else {
                    LOG.warning(file + ": the name, connections or buckets have changed. Restart to use the file.");
                }
            } catch (InvalidMigrationFile e) {
                LOG.warning(e.getMessage() + "\nThe file's last valid settings stay in use.");
            }
        }
        return current;
    }

    private static List<Object> fixedPart(Migration migration) {
        return List.of(migration.name(), migration.source(), migration.target(), migration.buckets());
    }

    /** Two saves can fall within one tick of the file system's clock. */
    private static List<Object> modified(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return List.of(attributes.lastModifiedTime(), attributes.size(), String.valueOf(attributes.fileKey()));
        } catch (IOException e) {
            return List.of();
        }
    }
}
