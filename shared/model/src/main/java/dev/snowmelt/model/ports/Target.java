package dev.snowmelt.model.ports;

/**
 * BigQuery. A method that takes a job id starts that job unless it exists, waits a bounded time, and returns empty
 * or false while the job runs. A failed job throws a {@code Fault}, and its id is spent.
 */
public interface Target {
    TargetTables tables();

    TargetLoads loads();

    TargetApplies applies();

    TargetProofs proofs();

    TargetChecks checks();

    TargetAccess access();

    TargetIntakes intakes();
}
