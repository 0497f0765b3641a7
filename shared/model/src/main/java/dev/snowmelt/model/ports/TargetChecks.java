package dev.snowmelt.model.ports;

import dev.snowmelt.contracts.config.Check;
import dev.snowmelt.model.plan.TablePlan;
import dev.snowmelt.model.plan.TargetName;
import dev.snowmelt.model.proof.Rollup;
import java.util.List;
import java.util.Map;

/** Compares a check's target with what Snowflake has computed from its source. */
public interface TargetChecks {
    /** A Snowflake result in staging tables. Its columns are the groups, the number of rows, and the measures. */
    record Staged(TablePlan plan, List<String> tables) {}

    /** Each column's type in GoogleSQL, by name. Nothing is billed. */
    Map<String, String> columns(Check.Side target);

    /** Keeps both sides' figures for every group. */
    TargetQuery<Boolean> compareGroups(TargetName results, Check.Side target, Rollup rollup, Staged source);

    /** Keeps the keys that one side has more often than the other. */
    TargetQuery<Boolean> compareKeys(TargetName results, Check.Side target, Rollup keys, Staged source);
}
