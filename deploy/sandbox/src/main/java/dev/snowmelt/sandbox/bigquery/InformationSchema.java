package dev.snowmelt.sandbox.bigquery;

import dev.snowmelt.sandbox.bigquery.sql.GoogleTypes;
import dev.snowmelt.sandbox.compile.Compiler;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.compile.Val;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Heap;
import dev.snowmelt.sandbox.store.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dataset's TABLES and COLUMNS, and a region's JOBS. */
record InformationSchema(Project project, Compiler compiler) {
    /** The fields of {@code destination_table} are columns here, under their dotted names. */
    Rel jobs(String region, String location) {
        if (!region.equalsIgnoreCase("region-" + location)) {
            throw new Failure(Failure.Kind.MISSING, "Not found: " + region + " in location " + location);
        }
        List<List<@Nullable String>> rows = project.store()
                .ledger()
                .all(JobQueue.Write.class, "")
                .map(write -> Result.row(
                        write.job(),
                        null,
                        write.createdMicros(),
                        write.endMicros(),
                        Project.ID,
                        write.dataset(),
                        write.table()))
                .toList();
        return Rel.ofTexts(
                        List.of(
                                "job_id",
                                "parent_job_id",
                                "creation_time",
                                "end_time",
                                "destination_table.project_id",
                                "destination_table.dataset_id",
                                "destination_table.table_id"),
                        rows)
                .map(column -> column.name().endsWith("_time")
                        ? new Rel.Output(
                                column.name(),
                                Val.of(GoogleTypes.TIMESTAMP, "make_timestamp(%s::BIGINT)", column.value()))
                        : column);
    }

    Rel of(Project.Dataset dataset, String view) {
        if (view.equalsIgnoreCase("TABLES")) {
            return Rel.ofTexts(
                    List.of("table_catalog", "table_schema", "table_name", "table_type"),
                    project.tables(dataset)
                            .map(table -> Result.row(Project.ID, dataset.name(), table.name(), "BASE TABLE"))
                            .toList());
        }
        if (!view.equalsIgnoreCase("COLUMNS")) {
            throw Failure.unsupported("INFORMATION_SCHEMA." + view);
        }
        List<List<@Nullable String>> rows = new ArrayList<>();
        project.tables(dataset).forEach(table -> {
            List<Heap.Column> columns = project.store().heap(table.heap()).columns();
            for (Heap.Column column : columns) {
                boolean partitions = table.partitioning() != null
                        && table.partitioning().column().equals(column.name());
                int clusters = table.clustering().indexOf(column.name()) + 1;
                rows.add(Result.row(
                        Project.ID,
                        dataset.name(),
                        table.name(),
                        column.name(),
                        columns.indexOf(column) + 1,
                        column.notNull() ? "NO" : "YES",
                        column.declared(),
                        partitions ? "YES" : "NO",
                        clusters == 0 ? null : clusters));
            }
        });
        return Rel.ofTexts(
                        List.of(
                                "table_catalog",
                                "table_schema",
                                "table_name",
                                "column_name",
                                "ordinal_position",
                                "is_nullable",
                                "data_type",
                                "is_partitioning_column",
                                "clustering_ordinal_position"),
                        rows)
                .map(column -> column.name().endsWith("position")
                        ? new Rel.Output(column.name(), compiler.rules().cast(column.value(), Type.INT64))
                        : column);
    }
}
