package dev.snowmelt.tests;

import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Units;
import dev.snowmelt.model.Service;
import dev.snowmelt.sandbox.files.CsvHints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Snapshots and changes against Sling and dlt. Each is timed as the program that a user runs. */
record PipelineBench(Bench bench, Path folder, long lineItems) {
    private static final long LINE_ITEMS_AT_SCALE_1 = 6_000_000;

    /** The latest hundredth of the line items. */
    private static final String RECENT = "l_shipdate >= '1998-09-16'";

    private static final String CHANGE = "UPDATE lineitem SET l_quantity = l_quantity + 1 WHERE " + RECENT;
    private static final Map<String, String> TPC_H = new TreeMap<>(Map.of(
            "customer",
            "c_custkey",
            "lineitem",
            "l_orderkey,l_linenumber",
            "nation",
            "n_nationkey",
            "orders",
            "o_orderkey",
            "part",
            "p_partkey",
            "partsupp",
            "ps_partkey,ps_suppkey",
            "region",
            "r_regionkey",
            "supplier",
            "s_suppkey"));

    void run() throws IOException {
        double scale = (double) lineItems / LINE_ITEMS_AT_SCALE_1;
        Path tpch = Files.createDirectories(folder.resolve("tpch"));
        Timed.run(
                        tpch,
                        Rig.ROOT.resolve(".ci/tools/dlt/bin/tpchgen-cli").toString(),
                        "parquet",
                        "-s",
                        "" + scale,
                        "--output-dir=.")
                .expect(0);
        System.out.println("\nTPC-H at scale " + scale);
        compare(tpch, TPC_H);

        Path wide = Files.createDirectories(folder.resolve("wide"));
        BenchRows plain = new BenchRows("plain", lineItems / 24, 10, true);
        BenchRows.duckDb(
                wide.resolve("scratch.duckdb"),
                "COPY (SELECT *, {'status': status0, 'buyer': {'id': customer0, 'notes': [note0, note1]}} AS detail FROM '%s') TO '%s'"
                        .formatted(plain.parquet(wide), wide.resolve("wide.parquet")));
        System.out.println("\n" + plain + ", and a JSON column");
        compare(wide, Map.of("wide", "id"));
    }

    private void compare(Path data, Map<String, String> keys) throws IOException {
        try (Rig rig = Rig.unrecorded(data.resolve("sandbox"))) {
            rig.onlyOnCommand();
            if (keys.containsKey("lineitem")) {
                rig.append("overrides: {LINEITEM: {partition_by: L_SHIPDATE month}}\n");
            }
            rig.serve(EnumSet.allOf(Service.class));
            // A service that has been running has loaded its classes, and the launcher has archived its own.
            rig.source("CREATE TABLE WARM AS SELECT 1 AS ID");
            ours(rig, "start", "--skip-doctor");
            for (Map.Entry<String, String> table : keys.entrySet()) {
                rig.stack.sandbox().importer().load(data.resolve(table.getKey() + ".parquet"), CsvHints.NONE);
                rig.source("ALTER TABLE " + table.getKey() + " ADD PRIMARY KEY (" + table.getValue() + ")");
            }
            double copy = ours(rig, "start", "--skip-doctor");
            double proved = copy + ours(rig, "reconcile");
            CopyPeers peers = new CopyPeers(data, keys);
            double dlt = peers.dltCopy();
            double diff = peers.reladiff(keys.keySet());
            double sling = peers.slingCopy();
            double bare = peers.bare();
            System.out.printf(
                    Locale.ROOT,
                    "  snowmelt %.1f s, proved %.1f s; Sling %.1f s; dlt %.1f s, with reladiff %.1f s; bare DuckDB %.1f s%n"
                            + "  our copy alone is %.2f times as fast as Sling's, %.2f as dlt's and %.2f as DuckDB's%n",
                    copy,
                    proved,
                    sling,
                    dlt,
                    dlt + diff,
                    bare,
                    sling / copy,
                    dlt / copy,
                    bare / copy);
            bench.atLeast("proved, times faster than Sling's copy", sling / proved, 3);
            bench.atLeast("proved, times faster than dlt and reladiff", (dlt + diff) / proved, 2);
            if (keys.containsKey("lineitem")) {
                changes(rig, peers);
            }
        }
    }

    private void changes(Rig rig, CopyPeers peers) throws IOException {
        long table = Long.parseLong(rig.target("SELECT COUNT(*) FROM LINEITEM").get(0));
        long changed = Long.parseLong(rig.rows("source", "SELECT COUNT(*) FROM lineitem WHERE " + RECENT)
                .get(0));
        rig.source(CHANGE);
        peers.change(CHANGE);
        double[] seconds = new double[1];
        long billed = rig.cost(
                "bigquery bytes billed",
                () -> seconds[0] = ours(rig, "sync", "LINEITEM") + ours(rig, "reconcile", "LINEITEM"));
        double dlt = peers.dltMerge("lineitem", RECENT);
        double sling = peers.slingMerge("lineitem", RECENT);
        double diff = peers.reladiff(Set.of("lineitem"));
        // BigQuery bills such a MERGE its source and the whole of its target.
        long unpruned = (table + changed) * rig.columns("PUBLIC", "LINEITEM").size() * Long.BYTES;
        System.out.printf(
                Locale.ROOT,
                "%n%s of %s line items changed%n  snowmelt, applied and proved: %.1f s, %s billed; an unpruned MERGE bills %s%n  merges: Sling %.1f s, dlt %.1f s; reladiff %.1f s%n",
                Words.count(changed),
                Words.count(table),
                seconds[0],
                Units.size(billed),
                Units.size(unpruned),
                sling,
                dlt,
                diff);
        bench.atLeast("times faster than the faster merge and reladiff", (Math.min(sling, dlt) + diff) / seconds[0], 2);
        bench.atMost("percent of an unpruned MERGE's bytes", 100.0 * billed / unpruned, 5);
    }

    private double ours(Rig rig, String... arguments) {
        return Timed.run(
                        folder,
                        Stream.concat(
                                        Stream.of(
                                                Rig.ROOT.resolve("snowmelt").toString(),
                                                "-c",
                                                rig.stack.file().toString()),
                                        Stream.of(arguments))
                                .toArray(String[]::new))
                .expect(0)
                .seconds();
    }
}
