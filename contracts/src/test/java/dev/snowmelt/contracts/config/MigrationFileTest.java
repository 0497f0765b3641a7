package dev.snowmelt.contracts.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowmelt.contracts.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationFileTest {
    private static final Path EXAMPLE = Path.of("examples/migration.yaml");
    private static final TableName ORDERS = new TableName("SHOP", "PUBLIC", "ORDERS");

    @TempDir
    Path folder;

    @Test
    void overridesLieOnTopOfDefaults() {
        Migration migration = MigrationFile.read(EXAMPLE);

        assertThat(migration.source().url()).hasToString("https://acme-prod.snowflakecomputing.com");
        assertThat(migration.target().isAnonymous()).isFalse();
        assertThat(migration.options(ORDERS).lag()).hasMinutes(1);
        assertThat(migration.options(new TableName("SHOP", "PUBLIC", "ITEMS")).lag())
                .hasMinutes(15);
        assertThat(migration.includes(ORDERS, false)).isTrue();
        assertThat(migration.includes(ORDERS, true)).isFalse();
        assertThat(migration.includes(new TableName("SHOP", "PUBLIC", "TMP_1"), false))
                .isFalse();
        assertThat(migration.includes(new TableName("OTHER", "PUBLIC", "ORDERS"), false))
                .isFalse();
    }

    @Test
    void anOverrideCannotBringBackAnExcludedColumn() throws IOException {
        Migration migration =
                edited(text -> text.replace("lag: 15m", "exclude: [SSN]").replace("lag: 1m", "exclude: [NO]"));

        assertThat(migration.options(ORDERS).exclude()).containsExactly("SSN", "NO");
    }

    @Test
    void readsTheFileAsWindowsSavesIt() throws IOException {
        assertThat(edited(text -> "\uFEFF" + text.replace("\n", "\r\n"))).isEqualTo(MigrationFile.read(EXAMPLE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            lag: 1m               | lag: soon               | :34: | such as 30s, 5m
            lag: 1m               | Lag: 1m                 | :34: | Write it as `lag`
            lag: 1m               | cluster_by: [A]         | :36: | given twice
            ~    user: SNOWMELT~  | ~~                      | :5:  | lacks `user`. Name the Snowflake user
            user: SNOWMELT        | password: hunter2       | :8:  | give `private_key`, `token`
            private_key: secret:  | private_key: hunter2    | :14: | never the secret itself
            private_key: secret:  | private_key: "hunter2   | :    | not valid YAML
            acme-snowmelt-log     | acme-snowmelt-staging   | :22: | a bucket of its own
            acme-snowmelt-log     | gs://log                | :22: | without gs://
            - PUBLIC.*            | - ORDERS                | :25: | name the schema
            type: bigquery        | type: redshift          | :16: | type: bigquery
            version: 1            | version: 2              | :1:  | version: 1
            """)
    void aMistakeGetsFileLineAndRemedy(String right, String wrong, String line, String remedy) {
        assertThatThrownBy(() -> edited(text -> text.replace(right, wrong)))
                .isInstanceOf(InvalidMigrationFile.class)
                .hasMessageContainingAll("migration.yaml" + line, remedy)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            reconcile: {schedule: 3am}                                      | such as 03:00
            reconcile: {full_schedule: "0 3 30 2 *"}                        | is not a schedule
            reconcile: {schedule: 25:00}                                    | 24-hour clock
            timezone: Berlin                                                | such as Europe/Berlin
            report: {schedule: 07:00}                                       | nowhere to go
            report: {webhook: {url: "https://example.com/hunter2"}}         | never the secret itself
            checks: {a: {source: S.T}}                                      | one of `target` and `target_query`
            checks: {a: {source: SELECT 1, target: d.t}}                    | under `source_query`
            checks: {a: {source: S.T, target: d.t, tolerance: {rows: "0,5"}}} | with a point
            """)
    void aMistakeInWhatIsMonitoredGetsItsRemedy(String section, String remedy) {
        assertThatThrownBy(() -> edited(text -> text + section))
                .hasMessageContainingAll("migration.yaml:39:", remedy)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aliasesThatExpandWithoutEndAreRefused() {
        String bomb = IntStream.range(1, 12)
                .mapToObj(i -> "a%d: &a%1$d [%s]\n".formatted(i, ("*a" + (i - 1) + ",").repeat(9)))
                .collect(joining("", "a0: &a0 [x]\n", ""));

        assertThatThrownBy(() -> edited(text -> text + bomb)).hasMessageContaining("expands to more than");
    }

    private Migration edited(UnaryOperator<String> edit) throws IOException {
        return MigrationFile.read(
                Files.writeString(folder.resolve("migration.yaml"), edit.apply(Files.readString(EXAMPLE))));
    }
}
