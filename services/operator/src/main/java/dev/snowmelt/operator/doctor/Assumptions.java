package dev.snowmelt.operator.doctor;

import dev.snowmelt.contracts.config.TableOptions;
import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Polling;
import dev.snowmelt.model.plan.Inspection;
import dev.snowmelt.model.plan.Planner;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.ports.Source;
import dev.snowmelt.model.ports.SourceBatches;
import dev.snowmelt.model.ports.SourceCatalog;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.ports.TargetApplies;
import dev.snowmelt.model.ports.TargetQuery;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.proof.Tally;
import dev.snowmelt.model.state.Cut;
import dev.snowmelt.runtime.Context;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What the batch protocol relies on, where the vendors' documentation is silent or only implies it. */
final class Assumptions {
    static final String TABLE = """
            CREATE TRANSIENT TABLE $T (ID NUMBER(38,0) PRIMARY KEY, CODE VARCHAR COLLATE 'en-ci', ON_DAY DATE DEFAULT '2024-01-01') CLUSTER BY (ON_DAY);
            INSERT INTO $T (ID, CODE) VALUES (1, 'fern'), (2, 'moss'), (2, 'moss'), (3, 'ivy')""";

    private final Context context;
    private final Sources sources;

    Assumptions(Context context, Sources sources) {
        this.context = context;
        this.sources = sources;
    }

    Map<String, Consumer<Trial>> all() {
        Map<String, Consumer<Trial>> all = new LinkedHashMap<>();
        all.put("a snapshot and its streams hold every change once", this::streamsTile);
        all.put("a repeated or late apply changes nothing", this::fencesHold);
        all.put("target columns change in place", this::columnsChange);
        all.put("replaced, swapped and altered tables are noticed", this::driftShows);
        all.put("a changed row is named, with its column", this::rowsAreNamed);
        all.put("another session can follow a running statement", this::statementsOutliveSessions);
        return all;
    }

    private void streamsTile(Trial trial) {
        trial.run(TABLE);
        // Without time travel, migrations start from initial rows, which the hard values test.
        trial.carry(trial.describe().timeTravel() ? Cut.Method.CLONE : Cut.Method.INITIAL_ROWS);
        trial.run(
                "UPDATE $T SET CODE = 'FERN' WHERE ID = 1; DELETE FROM $T WHERE ID = 2; INSERT INTO $T (ID, CODE) VALUES (2, 'moss'); UPDATE $T SET ID = 4 WHERE ID = 3");
        Cut.Intent cut = trial.cut(Cut.Method.CHANGES);
        trial.run("INSERT INTO $T (ID, CODE) VALUES (5, 'late')");
        Finding.requireFault(Fault.Kind.EXISTS, "Saving a batch twice", () -> trial.save(cut));
        Finding.require(
                trial.source().batches().stream(trial.names(), cut.batch()) == SourceBatches.StreamState.HAS_CHANGES,
                "A failed CREATE TABLE consumed its stream.");
        trial.apply(trial.stage(cut));
        trial.prove(() -> trial.run("INSERT OVERWRITE INTO $T SELECT * FROM $T WHERE ID > 1"));
        trial.run("TRUNCATE TABLE $T; INSERT INTO $T (ID, CODE) VALUES (6, 'last')");
        trial.carry(Cut.Method.CHANGES);
        Finding.require(
                trial.query("SELECT CODE FROM $T").equals(List.of(List.of("last"))),
                "TRUNCATE and INSERT OVERWRITE did not arrive as deletes.");
    }

    private void fencesHold(Trial trial) {
        trial.run(TABLE);
        trial.carry(Cut.Method.INITIAL_ROWS);
        long before = trial.describeTarget().modifiedMillis();
        trial.run("INSERT INTO $T (ID, CODE) VALUES (4, 'once')");
        TargetApplies.Change change = trial.stage(trial.cut(Cut.Method.CHANGES));
        String job = trial.job();
        trial.submit(job, change);
        trial.submit(job, change);
        Finding.requireFault(
                Fault.Kind.FENCED,
                "Applying a batch again under a new job id",
                () -> trial.submit(trial.job(), change));
        Finding.require(
                trial.query("SELECT COUNT(*) FROM $T").equals(List.of(List.of("5"))),
                "A batch was applied more or less than once.");
        Finding.require(
                trial.describeTarget().modifiedMillis() > before,
                "A write does not move the table's last-modified time, which the cutover watches.");
        TargetApplies.Change wrong = new TargetApplies.Change(
                change.names(),
                change.to(),
                change.to() + 1,
                true,
                change.plan(),
                change.plan(),
                change.stagingTables(),
                false,
                Digest.EMPTY,
                null);
        Finding.requireFault(
                Fault.Kind.ALTERED,
                "Applying a snapshot with the wrong digest",
                () -> trial.submit(trial.job(), wrong));
        Finding.require(
                context.target().applies().position(trial.names()) == change.to()
                        && trial.query("SELECT COUNT(*) FROM $T").equals(List.of(List.of("5"))),
                "A failed transaction was not rolled back.");
    }

    private void rowsAreNamed(Trial trial) {
        trial.run(TABLE);
        trial.carry(Cut.Method.INITIAL_ROWS);
        long before = trial.describeTarget().modifiedMillis();
        trial.query("UPDATE $T SET CODE = 'FERN' WHERE ID = 1");
        Finding.require(
                trial.describeTarget().modifiedMillis() > before,
                "An UPDATE does not move the table's last-modified time, which incremental proofs watch.");
        Tally found = trial.compare(() -> trial.run("UPDATE $T SET ON_DAY = '2024-02-02'"));
        Finding.require(
                found.rows(Tally.Kind.CHANGED, true) == 1 && found.columns().equals(Map.of("CODE", 1L)),
                "Another row or column was named than the one that was changed.");
    }

    /** Where this does not hold, a proof rescans the target in place of building on the last one. */
    void writesAreExplained(Trial trial) {
        trial.run(TABLE);
        trial.carry(Cut.Method.INITIAL_ROWS);
        trial.run("DELETE FROM $T WHERE ID = 1");
        long since = trial.describeTarget().modifiedMillis();
        long endMillis = trial.submit(trial.job(), trial.stage(trial.cut(Cut.Method.CHANGES)));
        TargetTables.Description after = trial.describeTarget();
        Finding.require(
                after.modifiedMillis() <= endMillis && after.rows() == 3,
                "A table's last-modified time or row count lags behind the job that wrote to it.");
        TargetQuery<Map<TargetName, Long>> writes =
                context.target().proofs().writesOfOthers(List.of(trial.target()), since);
        Finding.require(trial.scan(writes).isEmpty(), "The job history does not tell our jobs from those of others.");
        trial.query("DELETE FROM $T WHERE ID = 3");
        Finding.require(
                Polling.until(
                                Duration.ofSeconds(30),
                                () -> trial.scan(writes).keySet().stream().findAny())
                        .isPresent(),
                "The job history does not show a write.");
    }

    private void columnsChange(Trial trial) {
        trial.run(TABLE);
        trial.carry(Cut.Method.INITIAL_ROWS);
        trial.run(
                "ALTER TABLE $T ADD COLUMN EXTRA VARCHAR; INSERT INTO $T (ID, EXTRA) VALUES (9223372036854775808, 'wide')");
        trial.carry(Cut.Method.CHANGES);
        trial.run(
                "ALTER TABLE $T DROP COLUMN CODE; ALTER TABLE $T DROP COLUMN EXTRA; ALTER TABLE $T ADD COLUMN CODE NUMBER(9,0) DEFAULT 7");
        trial.carry(Cut.Method.INITIAL_ROWS);
        trial.prove(() -> {});
    }

    private void driftShows(Trial trial) {
        SourceCatalog catalog = trial.source().catalog();
        trial.run(TABLE);
        trial.cut(Cut.Method.INITIAL_ROWS);
        SourceTable table = trial.describe();
        Finding.require(
                table.clusterKey().equals(List.of("ON_DAY"))
                        && table.columns().get(0).inKey(),
                "The catalog does not show the keys as expected.");
        Finding.require(
                trial.source().batches().stream(trial.names(), 2) != SourceBatches.StreamState.BROKEN,
                "SHOW STREAMS does not name a stream's table as expected.");
        Inspection inspection = catalog.inspect(table);
        String token = catalog.changeToken(table.name());
        trial.run(
                "INSERT INTO $T (ID) VALUES (4); ALTER TABLE $T DROP COLUMN CODE; ALTER TABLE $T ADD COLUMN CODE VARCHAR");
        Finding.require(!catalog.changeToken(table.name()).equals(token), "A write does not move the change token.");
        Finding.require(
                !catalog.inspect(table).equals(inspection), "Dropping and adding a column does not move LAST_DDL.");
        trial.run("CREATE TRANSIENT TABLE $U (ID NUMBER); ALTER TABLE $T SWAP WITH $U");
        Finding.require(
                trial.source().batches().stream(trial.names(), 2) == SourceBatches.StreamState.BROKEN,
                "A swapped table's stream looks healthy.");
        String swapped = trial.describe().identity();
        trial.run("CREATE OR REPLACE TRANSIENT TABLE $T (ID NUMBER)");
        Finding.require(
                Stream.of(table.identity(), swapped, trial.describe().identity())
                                .distinct()
                                .count()
                        == 3,
                "A swapped or replaced table keeps its creation time.");
    }

    private void statementsOutliveSessions(Trial trial) {
        trial.run(TABLE);
        TablePlan plan = new Planner(trial.describe(), TableOptions.merge(List.of()), null).draft();
        String id;
        try (Source first = sources.fresh()) {
            id = first.proofs().digest(plan, null, null).start();
        }
        Optional<Digest> result =
                trial.source().proofs().digest(plan, null, null).await(id, Duration.ofMinutes(5));
        Finding.require(result.filter(digest -> digest.rows() == 4).isPresent(), "Its result could not be had.");
    }
}
