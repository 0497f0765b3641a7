package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.google.zetasql.SqlException;
import com.google.zetasql.Value;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.operator.demo.Demo;
import dev.snowmelt.sql.translate.Translation;
import dev.snowmelt.sql.translate.Translator;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each translation of meanings.txt gives Snowflake's result in ZetaSQL's evaluator. */
class ZetaMeaningsCheck {
    record Meaning(String sql, String result) {
        boolean isKeptBy(String translated) {
            return result.equals(evaluate(translated));
        }
    }

    static Stream<Meaning> meanings() {
        return ZetaJudge.resource("meanings.txt")
                .map(line -> new Meaning(
                        (line.matches("(SELECT|WITH) .*") ? "" : "SELECT ")
                                + line.substring(0, line.lastIndexOf(" => ")),
                        line.substring(line.lastIndexOf(" => ") + 4)));
    }

    @ParameterizedTest
    @MethodSource("meanings")
    void isKept(Meaning meaning) {
        Translation translation = new Translator().translate(meaning.sql());

        assertThat(translation.status())
                .as("%s: %s", meaning.sql(), translation.findings())
                .isEqualTo(Translation.Status.TRANSLATED);
        assertThat(evaluate(translation.sql()))
                .as("%s as %s", meaning.sql(), translation.sql())
                .isEqualTo(meaning.result());
        assertThat(ZetaJudge.fault(meaning.sql(), translation.sql(), List.of(), List.of()))
                .isEmpty();
    }

    @Test
    void theDemosRoutinesAreGoogleSql() throws IOException {
        String shop = Resources.toString(Resources.getResource(Demo.class, "shop.sql"), UTF_8);
        String sql = new Translator().translate("USE SCHEMA PUBLIC;\n" + shop).sql();

        assertThat(sql)
                .contains(
                        "PROCEDURE PUBLIC.FORGET_VISITS",
                        "PROCEDURE PUBLIC.KEEP_PRICES",
                        "TRUNCATE TABLE PUBLIC.PRICE_CHANGES_SEEN");
        assertThat(ZetaJudge.fault(shop, sql, List.of("PRICE_HISTORY", "PAGE_VIEWS"), List.of()))
                .isEmpty();
    }

    @Test
    void aStreamGivesWhatItsTableHasGainedAndLost() {
        String script = new Translator().translate("CREATE STREAM S ON TABLE T").sql();
        String changes = script.substring(
                script.indexOf("CREATE VIEW S AS") + "CREATE VIEW S AS".length(), script.lastIndexOf(';'));

        assertThat(evaluate(
                        "WITH T AS (SELECT X FROM UNNEST([1, 2, 2, 2]) AS X), S_SEEN AS (SELECT X FROM UNNEST([1, 2, 3]) AS X) SELECT * FROM ("
                                + changes + ") ORDER BY X"))
                .isEqualTo("2|INSERT;2|INSERT;3|DELETE");
    }

    static String evaluate(String sql) {
        try {
            return Zeta.rows(sql).stream()
                    .map(row -> row.stream().map(ZetaMeaningsCheck::spell).collect(joining("|")))
                    .collect(joining(";"));
        } catch (SqlException e) {
            return e.getMessage();
        }
    }

    /** An array reads as a JSON array does, so that neither way to translate one is favoured. */
    private static String spell(Value value) {
        if (value.isNull()) {
            return "null";
        }
        return switch (value.getType().getKind()) {
            case TYPE_STRING -> value.getStringValue();
            case TYPE_JSON -> value.getJsonValue();
            case TYPE_BOOL -> "" + value.getBoolValue();
            case TYPE_INT64 -> "" + value.getInt64Value();
            case TYPE_NUMERIC -> plain(value.getNumericValue());
            case TYPE_BIGNUMERIC -> plain(value.getBigNumericValue());
            case TYPE_DOUBLE ->
                Double.isFinite(value.getDoubleValue())
                        ? plain(new BigDecimal(value.getDoubleValue(), new MathContext(10)))
                        : "" + value.getDoubleValue();
            case TYPE_DATE -> value.getLocalDateValue().toString();
            case TYPE_TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(value.getLocalTimeValue());
            case TYPE_DATETIME -> spell(value.getLocalDateTimeValue());
            case TYPE_TIMESTAMP ->
                spell(LocalDateTime.ofInstant(
                        Instant.EPOCH.plusNanos(value.getTimestampUnixMicros() * 1000), ZoneOffset.UTC));
            case TYPE_ARRAY ->
                value.getElementList().stream()
                        .map(element -> element.getType().isString() && !element.isNull()
                                ? Json.text(spell(element))
                                : spell(element))
                        .collect(joining(",", "[", "]"));
            default -> "a " + value.getType();
        };
    }

    private static String spell(LocalDateTime time) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
