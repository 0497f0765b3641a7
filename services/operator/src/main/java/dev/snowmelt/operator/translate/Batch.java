package dev.snowmelt.operator.translate;

import dev.snowmelt.sql.translate.Catalog;
import dev.snowmelt.sql.translate.Finding;
import dev.snowmelt.sql.translate.Translation;
import dev.snowmelt.sql.translate.Translator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates inputs side by side, each knowing the tables and functions that the scripts among them define. */
public final class Batch {

    private static final Pattern SETTING = Pattern.compile(
            "(?m)^[ \\t-]*+\\+?(transient|snowflake_\\w+|query_tag|secure|copy_grants|(?:pre|post)[-_]hook|on-run-\\w+|data_type|database|where|expression|loaded_at_field|filter):");

    private Batch() {}

    public static void learn(Catalog catalog, List<SqlFile> files) {
        files.parallelStream()
                .filter(file -> file.kind() == SqlFile.Kind.SCRIPT
                        && mayDefine(file.text().toUpperCase(Locale.ROOT)))
                .forEach(file -> catalog.learn(file.text()));
    }

    /** Spares most scripts a second parse. */
    private static boolean mayDefine(String text) {
        return text.contains("CREATE")
                && Stream.of("TABLE", "FUNCTION", "STREAM").anyMatch(text::contains);
    }

    public static List<Translation> translate(Translator translator, List<SqlFile> files) {
        if (files.size() > 1) {
            learn(translator.catalog(), files);
        }
        return files.parallelStream().map(file -> translate(translator, file)).toList();
    }

    private static Translation translate(Translator translator, SqlFile file) {
        if (file.fault() != null) {
            return Translation.of(
                    "",
                    List.of(new Finding(
                            Finding.Severity.REFUSED, 1, 1, file.fault(), "Correct that, and run it again.")));
        }
        return switch (file.kind()) {
            case SCRIPT, RECORD -> translator.translate(file.text());
            case DBT_MODEL -> translator.translateModel(file.text());
            case DBT_MACRO -> kept(file, "A macro is left as it was.", "Translate the SQL that it writes.");
            case DBT_OTHER -> other(file);
        };
    }

    private static Translation other(SqlFile file) {
        if (file.name().endsWith(".py")) {
            return kept(file, "A Python model is left as it was.", "Port it from Snowpark to BigQuery DataFrames.");
        }
        List<String> lines =
                file.name().matches(".*\\.ya?ml") ? file.text().lines().toList() : List.of();
        return Translation.of(
                file.text(),
                IntStream.range(0, lines.size())
                        .boxed()
                        .flatMap(line -> SETTING.matcher(lines.get(line))
                                .results()
                                .map(setting -> new Finding(
                                        Finding.Severity.REVIEW,
                                        line + 1,
                                        setting.start(1) + 1,
                                        "It sets " + setting.group(1) + ", which is Snowflake's or holds its SQL.",
                                        "See dbt-bigquery's configs.")))
                        .toList());
    }

    private static Translation kept(SqlFile file, String message, String advice) {
        return Translation.of(file.text(), List.of(new Finding(Finding.Severity.REVIEW, 1, 1, message, advice)));
    }
}
