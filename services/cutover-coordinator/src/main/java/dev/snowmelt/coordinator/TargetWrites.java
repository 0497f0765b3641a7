package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.ports.TargetTables;
import dev.snowmelt.model.proof.Grouping;
import dev.snowmelt.model.state.Delivery;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.runtime.Turn;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds the targets that have taken writes since they were proved.
 *
 * @param attempt names its jobs, which a later look with the same number follows
 */
record TargetWrites(Scene scene, long attempt) {
    enum Sign {
        UNTOUCHED,
        WRITTEN,
        /** Its scan is still running. */
        UNKNOWN
    }

    static Optional<TargetTables.Description> describe(Scene scene, TableState table) {
        return Optional.ofNullable(table.delivery().applied())
                .flatMap(applied -> scene.context()
                        .target()
                        .tables()
                        .describe(applied.plan().target()));
    }

    static String refusal(List<TableName> written) {
        return "BigQuery has taken writes since the repoint, which Snowflake does not have: " + Words.list(written)
                + ". Save them, then roll back with --discard-target-writes, which copies those tables again.";
    }

    /** A grant or a description can move the last-modified time too, so the rows of such a table are looked at. */
    Map<TableName, Sign> find(boolean scanning) {
        return scene.each(scene.tables(), name -> {
            TableState table = scene.context().journal().table(name).read().state();
            Delivery.Applied applied = requireNonNull(table.delivery().applied());
            TargetTables.Description target = describe(scene, table).orElse(null);
            if (target == null || target.streaming()) {
                return Sign.WRITTEN;
            }
            if (Objects.equals(scene.cutover().handover().marks().get(name), target.modifiedMillis())) {
                return Sign.UNTOUCHED;
            }
            return scanning
                            && target.rows() == applied.digest().rows()
                            && target.columns().size()
                                    == applied.plan().fields().size()
                            && applied.plan().misfits(target.columns()).isEmpty()
                    ? scan(name, applied, target)
                    : Sign.WRITTEN;
        });
    }

    private Sign scan(TableName name, Delivery.Applied applied, TargetTables.Description target) {
        String job = new Names(
                        scene.context().migration().name(),
                        requireNonNull(scene.state().run()),
                        name)
                .job("unwritten", attempt, target.modifiedMillis());
        return scene.context()
                .target()
                .proofs()
                .sums(applied.plan().target(), applied.plan(), Grouping.of(0))
                .run(job, null, Turn.PATIENCE)
                .map(done -> done.result().total().equals(applied.digest()) ? Sign.UNTOUCHED : Sign.WRITTEN)
                .orElse(Sign.UNKNOWN);
    }
}
