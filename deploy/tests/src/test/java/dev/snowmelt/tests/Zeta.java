package dev.snowmelt.tests;

import com.google.common.base.Throwables;
import com.google.zetasql.AnalyzerOptions;
import com.google.zetasql.LanguageOptions;
import com.google.zetasql.Parser;
import com.google.zetasql.PreparedQuery;
import com.google.zetasql.SimpleCatalog;
import com.google.zetasql.SqlException;
import com.google.zetasql.Value;
import com.google.zetasql.ZetaSQLBuiltinFunctionOptions;
import com.google.zetasql.ZetaSQLOptions.LanguageFeature;
import com.google.zetasql.ZetaSQLOptions.ProductMode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** ZetaSQL, Google's own analyzer and reference evaluator for GoogleSQL, set up as BigQuery has it. */
final class Zeta {
    private Zeta() {}

    static AnalyzerOptions options() {
        LanguageOptions language = new LanguageOptions().enableMaximumLanguageFeatures();
        Set<LanguageFeature> features = Stream.of(LanguageFeature.values())
                .filter(language::languageFeatureEnabled)
                .collect(Collectors.toCollection(HashSet::new));
        features.removeAll(features.stream()
                .filter(feature -> feature.name().matches("FEATURE_TIMESTAMP_(NANOS|PICO.*)"))
                .toList());
        features.addAll(Set.of(
                LanguageFeature.FEATURE_CREATE_TABLE_CLONE,
                LanguageFeature.FEATURE_ALTER_COLUMN_SET_DATA_TYPE,
                LanguageFeature.FEATURE_ALTER_TABLE_RENAME_COLUMN));
        language.setEnabledLanguageFeatures(features);
        language.setProductMode(ProductMode.PRODUCT_EXTERNAL);
        language.setSupportsAllStatementKinds();
        language.enableReservableKeyword("QUALIFY");
        AnalyzerOptions options = new AnalyzerOptions();
        options.setLanguageOptions(language);
        options.setDefaultTimezone("UTC");
        return options;
    }

    /** ZetaSQL took the statement, and answered with a tree that is deeper than its Java client reads. */
    static boolean isOnlyTooDeep(SqlException fault) {
        return String.valueOf(Throwables.getRootCause(fault).getMessage())
                .startsWith("Protocol message had too many levels");
    }

    /** Throws if it is no GoogleSQL. */
    static void parse(String script) {
        try {
            Parser.parseScript(script, options().getLanguageOptions());
        } catch (SqlException e) {
            if (!isOnlyTooDeep(e)) {
                throw e;
            }
        }
    }

    /** Evaluates a query that reads no table. */
    static List<List<Value>> rows(String sql) {
        try (PreparedQuery query = PreparedQuery.builder()
                .setSql(sql)
                .setAnalyzerOptions(options())
                .setCatalog(catalog())
                .prepare()) {
            return List.copyOf(query.execute(Map.of()).getTableData());
        }
    }

    static SimpleCatalog catalog() {
        SimpleCatalog catalog = new SimpleCatalog("bigquery");
        catalog.addZetaSQLFunctionsAndTypes(
                new ZetaSQLBuiltinFunctionOptions(options().getLanguageOptions()));
        return catalog;
    }
}
