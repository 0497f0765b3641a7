package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A program's run, from its start to its exit. */
record Timed(int status, double seconds, long peakBytes, String output) {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");

    /** Empty if it is not done in time, and has been stopped. */
    static Optional<Timed> run(Path folder, Duration limit, Map<String, String> environment, List<String> command) {
        try {
            Path output = Files.createTempFile(folder, "output", ".txt");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile());
            builder.environment().putAll(environment);
            long start = System.nanoTime();
            Process process = builder.start();
            long peak = 0;
            while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, peakBytes(process));
                if (System.nanoTime() - start > limit.toNanos()) {
                    process.destroyForcibly().waitFor();
                    return Optional.empty();
                }
            }
            return Optional.of(
                    new Timed(process.exitValue(), (System.nanoTime() - start) / 1e9, peak, Files.readString(output)));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Timed run(Path folder, String... command) {
        return run(folder, Duration.ofHours(1), Map.of(), List.of(command)).orElseThrow();
    }

    /** Its largest resident size so far, or 0 once it has ended. */
    static long peakBytes(Process process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) << 10 : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    Timed expect(int wanted) {
        assertThat(status).as(output).isEqualTo(wanted);
        return this;
    }

    /** The number that the pattern's one group matches in the output. */
    long number(String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(output);
        assertThat(found.find()).as("%s in %s", pattern, output).isTrue();
        return Long.parseLong(found.group(1));
    }
}
