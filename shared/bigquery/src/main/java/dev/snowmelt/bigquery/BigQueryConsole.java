package dev.snowmelt.bigquery;

import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.FieldValue;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.TableResult;
import dev.snowmelt.contracts.config.Migration;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Names;
import dev.snowmelt.model.ports.Console;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A person's statements in BigQuery. A script is one job, and gives its last statement's rows. */
public final class BigQueryConsole implements Console {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final BigQuery client;
    private final Migration migration;
    private final String dataset;

    public BigQueryConsole(BigQuery client, Migration migration, String dataset) {
        this.client = client;
        this.migration = migration;
        this.dataset = dataset;
    }

    @Override
    public void run(String sql, Output output) {
        try {
            QueryJobConfiguration query = QueryJobConfiguration.newBuilder(sql)
                    .setUseLegacySql(false)
                    .setDefaultDataset(dataset)
                    .setLabels(Map.of(Names.LABEL + "_console", migration.name()))
                    .build();
            TableResult result = client.query(
                    query,
                    JobId.newBuilder()
                            .setRandomJob()
                            .setLocation(migration.target().location())
                            .build());
            if (result.getSchema() == null || result.getSchema().getFields().isEmpty()) {
                return;
            }
            List<Field> fields = result.getSchema().getFields();
            output.columns(fields.stream().map(Field::getName).toList());
            for (var row : result.iterateAll()) {
                List<@Nullable String> values = new ArrayList<>();
                for (int i = 0; i < fields.size(); i++) {
                    values.add(text(fields.get(i), row.get(i)));
                }
                output.row(values);
            }
        } catch (BigQueryException e) {
            String message = String.valueOf(e.getMessage());
            throw e.getReason() == null
                    ? new Fault(Fault.Kind.UNKNOWN_OUTCOME, "BigQuery cannot be reached: " + message)
                    : new Rejected(message);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    private static @Nullable String text(Field field, FieldValue value) {
        if (value.isNull()) {
            return null;
        }
        if (value.getAttribute() != FieldValue.Attribute.PRIMITIVE) {
            return value.getAttribute() == FieldValue.Attribute.REPEATED
                    ? value.getRepeatedValue().stream()
                            .map(element -> String.valueOf(text(field, element)))
                            .collect(joining(",", "[", "]"))
                    : IntStream.range(0, field.getSubFields().size())
                            .mapToObj(i -> String.valueOf(text(
                                    field.getSubFields().get(i),
                                    value.getRecordValue().get(i))))
                            .collect(joining(",", "(", ")"));
        }
        return switch (field.getType().getStandardType()) {
            case TIMESTAMP -> {
                long micros = value.getTimestampValue();
                yield TIMESTAMP.format(Instant.ofEpochSecond(
                        Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000L));
            }
            case BYTES -> HexFormat.of().withUpperCase().formatHex(value.getBytesValue());
            default -> value.getStringValue();
        };
    }

    @Override
    public void close() {}
}
