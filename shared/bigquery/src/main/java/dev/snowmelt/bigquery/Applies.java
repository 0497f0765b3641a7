package dev.snowmelt.bigquery;

import com.google.cloud.bigquery.Clustering;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableInfo;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.ports.TargetApplies;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Sends the jobs that apply batches. */
final class Applies implements TargetApplies {
    private final Jobs jobs;

    Applies(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public boolean addColumns(String job, Change change, Duration limit) {
        if (change.keepsColumns()) {
            return true;
        }
        Table table = table(change);
        Reshape reshape = new Reshape(jobs, change, table);
        List<String> statements = reshape.before();
        reshape.looserClustering()
                .filter(columns -> position(change.names()) < change.to())
                .ifPresent(columns -> cluster(table, columns));
        return run(job, statements, limit);
    }

    @Override
    public Optional<Done> apply(String job, Change change, Duration limit) {
        UnaryOperator<String> storedAs =
                change.keepsColumns() ? name -> name : new Reshape(jobs, change, table(change))::storedAs;
        return jobs.query(job, new ApplyScript(jobs, change, storedAs).text(), limit)
                .map(done -> new Done(done.getStatistics().getEndTime(), Jobs.billed(done)));
    }

    @Override
    public boolean dropColumns(String job, Change change, Duration limit) {
        if (change.keepsColumns()) {
            return true;
        }
        Reshape reshape = new Reshape(jobs, change, table(change));
        if (!run(job, reshape.after(), limit)) {
            return false;
        }
        if (!reshape.isClustered()
                && !change.plan().clustering().isEmpty()
                && position(change.names()) == change.to()) {
            cluster(table(change), change.plan().clustering());
        }
        return true;
    }

    /** The id is spent even with nothing to do: a late handler would otherwise use it to undo a later plan's columns. */
    private boolean run(String job, List<String> statements, Duration limit) {
        return jobs.query(job, statements.isEmpty() ? "SELECT 1" : String.join(";\n", statements), limit)
                .isPresent();
    }

    /** An empty list is sent as such: a patch that left the field out would keep the clustering. */
    private void cluster(Table table, List<String> columns) {
        Clustering clustering = Clustering.newBuilder().setFields(columns).build();
        // Only the clustering is sent, so that a late patch cannot bring back an old schema.
        TableInfo patch = TableInfo.of(
                table.getTableId(),
                StandardTableDefinition.newBuilder().setClustering(clustering).build());
        var unused = jobs.call(client -> client.update(patch));
    }

    private Table table(Change change) {
        return Tables.find(jobs, change.plan().target())
                .orElseThrow(() ->
                        new Fault(Fault.Kind.MISSING, "Table " + change.plan().target() + " is gone."));
    }

    @Override
    public boolean spend(String job, Duration limit) {
        try {
            return run(job, List.of(), limit);
        } catch (Fault fault) {
            if (!fault.hasEnded()) {
                throw fault;
            }
            return true;
        }
    }

    @Override
    public long position(Names names) {
        String sql = "SELECT MAX(batch) FROM " + jobs.sql(jobs.work(names.positionTable()));
        return jobs.rows(jobs.queryNow(sql)).iterator().next().get(0).getLongValue();
    }

    @Override
    public void dropStaging(List<String> stagingTables) {
        stagingTables.forEach(table -> jobs.drop(jobs.work(table)));
    }
}
