package dev.snowmelt.model.ports;

import dev.snowmelt.model.Digest;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.proof.Mend;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies staged batches to a target table, behind the fence of its position table. */
public interface TargetApplies {
    /**
     * Batches under one plan, folded.
     *
     * @param before the plan at position {@code from}, if there was one
     * @param mend for a snapshot that replaces only some rows
     */
    record Change(
            Names names,
            long from,
            long to,
            boolean snapshot,
            @Nullable TablePlan before,
            TablePlan plan,
            List<String> stagingTables,
            boolean removesRows,
            Digest digest,
            @Nullable Mend mend) {
        public boolean keepsColumns() {
            return !snapshot && plan.equals(before);
        }
    }

    record Done(long endMillis, long bytesBilled) {}

    /** Adds and widens the columns that the change needs. */
    boolean addColumns(String job, Change change, Duration limit);

    /** One transaction, which moves the position from the expected value or aborts. */
    Optional<Done> apply(String job, Change change, Duration limit);

    /** Removes the columns that the change has emptied. */
    boolean dropColumns(String job, Change change, Duration limit);

    /** Uses a job's id up, or waits for the job that has it to end in any way. */
    boolean spend(String job, Duration limit);

    long position(Names names);

    void dropStaging(List<String> stagingTables);
}
