package dev.snowmelt.operator;

import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.eventlog.DamagedLog;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.model.ports.Console;
import dev.snowmelt.sandbox.files.UnreadableFile;
import dev.snowmelt.sql.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** The exit statuses, which scripts depend on. */
public final class Exit {
    public static final int DONE = 0;
    public static final int DIFFERS_OR_REFUSED = 1;
    public static final int WRONG_CALL = 2;
    public static final int SERVICE_FAILED = 3;

    private Exit() {}

    /** Ends a command with a message and a status. */
    public static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final int status;

        public Stop(int status, String message) {
            super(message);
            this.status = status;
        }
    }

    static int statusOf(Throwable fault) {
        if (fault instanceof Stop stop) {
            return stop.status;
        }
        if (fault instanceof InvalidMigrationFile
                || fault instanceof UnreadableFile
                || fault instanceof FileSystemException
                || fault instanceof SqlException) {
            return WRONG_CALL;
        }
        return fault instanceof Refusal || fault instanceof Console.Rejected ? DIFFERS_OR_REFUSED : SERVICE_FAILED;
    }

    /** The cause and what to do next, without a trace. */
    public static String explain(Throwable thrown) {
        Throwable fault =
                thrown instanceof UncheckedIOException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (fault instanceof FileSystemException file) {
            return file.getFile() + ": "
                    + (fault instanceof NoSuchFileException
                            ? "there is no such file or folder. Correct the path."
                            : fault instanceof AccessDeniedException
                                    ? "this user may not use it. Change its permissions, or name another."
                                    : fault instanceof FileAlreadyExistsException
                                            ? "a file is in the way. Move it, or name another."
                                            : file.getReason() + ". Name another path.");
        }
        if (fault instanceof OutOfMemoryError) {
            return "Java has run out of memory. Give it more, as in SNOWMELT_JAVA_OPTS=-Xmx8g.";
        }
        boolean worded = statusOf(fault) != SERVICE_FAILED
                || fault instanceof Stop
                || fault instanceof Fault
                || fault instanceof DamagedLog
                || fault instanceof IOException;
        return worded
                ? String.valueOf(fault.getMessage())
                : "Unexpected: " + fault + "\nRun it again with --stack-trace to see where.";
    }
}
