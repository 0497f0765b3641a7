package dev.snowmelt.tests;

import dev.snowmelt.model.Service;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.operator.host.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The reconciler alone in a process, so that its memory can be measured. It ends with its standard input. */
public final class ReconcilerProcess {
    private ReconcilerProcess() {}

    /** The heap is that of a small function. */
    static Process start(Path migration) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xms96m",
                        "-Xmx96m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ReconcilerProcess.class.getName(),
                        migration.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    @SuppressWarnings("try") // The server works in the background for as long as it is open.
    public static void main(String[] arguments) throws IOException {
        Logger.getLogger("").setLevel(Level.WARNING);
        try (Deployment deployment = new Deployment(Path.of(arguments[0]));
                Server server = new Server(deployment, EnumSet.of(Service.RECONCILER))) {
            System.in.readAllBytes();
        }
        System.exit(0);
    }
}
