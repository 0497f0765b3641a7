package dev.snowmelt.bigquery;

import com.google.cloud.bigquery.BigQuery;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.ports.Target;
import dev.snowmelt.model.ports.TargetAccess;
import dev.snowmelt.model.ports.TargetApplies;
import dev.snowmelt.model.ports.TargetChecks;
import dev.snowmelt.model.ports.TargetIntakes;
import dev.snowmelt.model.ports.TargetLoads;
import dev.snowmelt.model.ports.TargetProofs;
import dev.snowmelt.model.ports.TargetTables;
import java.util.function.Supplier;

/** The target, through Google's client. */
public final class BigQueryTarget implements Target {
    private final Jobs jobs;
    private final Tables tables;

    public BigQueryTarget(Supplier<BigQuery> client, Migration migration, String caller) {
        jobs = new Jobs(client, migration, caller);
        tables = new Tables(jobs);
    }

    @Override
    public TargetTables tables() {
        return tables;
    }

    @Override
    public TargetLoads loads() {
        return new Loads(jobs);
    }

    @Override
    public TargetApplies applies() {
        return new Applies(jobs);
    }

    @Override
    public TargetProofs proofs() {
        return new Proofs(jobs);
    }

    @Override
    public TargetChecks checks() {
        return new Checks(jobs);
    }

    @Override
    public TargetIntakes intakes() {
        return new Intakes(jobs, tables);
    }

    @Override
    public TargetAccess access() {
        return new Handovers(jobs, tables);
    }
}
