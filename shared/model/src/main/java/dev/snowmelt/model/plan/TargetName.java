package dev.snowmelt.model.plan;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.TableOptions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table in the migration's BigQuery project. */
public record TargetName(String dataset, String table) {
    public static TargetName of(TableName source, TableOptions options) {
        return of(source, options.dataset(), requireNonNullElse(options.targetTable(), source.table()));
    }

    public static TargetName of(TableName source, String datasetTemplate, String table) {
        String dataset = Pattern.compile("\\{(schema|database)}")
                .matcher(datasetTemplate)
                .replaceAll(part ->
                        Matcher.quoteReplacement(part.group(1).equals("schema") ? source.schema() : source.database()));
        return new TargetName(dataset, table);
    }

    /** The reverse of {@link #toString}. Neither part can have a dot. */
    public static TargetName parse(String text) {
        return new TargetName(text.substring(0, text.indexOf('.')), text.substring(text.indexOf('.') + 1));
    }

    @Override
    public String toString() {
        return dataset + "." + table;
    }
}
