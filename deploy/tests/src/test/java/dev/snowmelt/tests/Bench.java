package dev.snowmelt.tests;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** {@code deploy/tests/bench NAME [ROWS]}. Its figures are the sandbox's, on a local engine. */
public final class Bench {
    private boolean missed;

    private Bench() {}

    interface Work {
        void run(Bench bench, Path folder) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        Optional<Long> rows = Stream.of(arguments).skip(1).map(Long::valueOf).findFirst();
        measure((bench, folder) -> {
            switch (arguments[0]) {
                case "cutover" -> new CutoverBench(bench, folder, rows.orElse(20_000_000L)).run();
                case "reconcile" -> new ReconcileBench(bench, folder, rows.orElse(10_000_000L)).run();
                default -> {
                    long lineItems = rows.orElse(6_000_000L);
                    new PipelineBench(bench, folder, lineItems).run();
                    new FunctionBench(bench, folder, lineItems / 3).run();
                    new ScaleBench(bench, folder, (int) (lineItems / 6_000)).run();
                }
            }
        });
    }

    static void measure(Work work) throws Exception {
        Logger.getLogger("").setLevel(Level.WARNING);
        System.setProperty("http.maxConnections", "256");
        Bench bench = new Bench();
        Path folder = Files.createTempDirectory("snowmelt-bench");
        System.out.printf(
                "Every figure is from this machine (%d cores), on a local engine. None says how fast the cloud is.%n",
                Runtime.getRuntime().availableProcessors());
        try {
            work.run(bench, folder);
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        System.exit(bench.missed ? 1 : 0);
    }

    void atLeast(String what, double figure, double target) {
        judge(what, figure, "at least", target, figure >= target);
    }

    void atMost(String what, double figure, double target) {
        judge(what, figure, "at most", target, figure <= target);
    }

    private void judge(String what, double figure, String bound, double target, boolean holds) {
        missed |= !holds;
        System.out.printf(
                Locale.ROOT,
                "  %-6s %s: %.2f (target: %s %.2f)%n",
                holds ? "ok" : "MISSED",
                what,
                figure,
                bound,
                target);
    }
}
