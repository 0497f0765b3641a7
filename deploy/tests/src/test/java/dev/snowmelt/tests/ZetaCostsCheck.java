package dev.snowmelt.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Terraform module's cost views, evaluated on rows in the shape of the billing export. */
class ZetaCostsCheck {
    private static final String EXPORT = """
            (SELECT TIMESTAMP '2027-01-01 10:00:00' AS usage_start_time, STRUCT(product AS description) AS service,
                    STRUCT('Use' AS description) AS sku, cost, 'EUR' AS currency,
                    [STRUCT(-0.25 AS amount), STRUCT(-0.25 AS amount)] AS credits,
                    [STRUCT('team' AS key, 'shop' AS value), STRUCT('snowmelt' AS key, migration AS value)] AS labels
             FROM UNNEST([STRUCT('BigQuery' AS product, 1.5 AS cost, 'shop' AS migration),
                          ('BigQuery Reservation API', 10.5, 'other'), ('Cloud Storage', 100.5, 'shop')]))""";

    @ParameterizedTest
    @CsvSource({"migration, 101", "platform, 11"})
    void aViewSumsItsChargesAfterCredits(String view, String total) throws IOException {
        Matcher condition = Pattern.compile(view + " += \"(.*)\"")
                .matcher(Files.readString(Rig.ROOT.resolve("deploy/gcp/bigquery.tf")));
        assertThat(condition.find()).isTrue();
        String sql = Files.readString(Rig.ROOT.resolve("deploy/gcp/costs.sql.tftpl"))
                .replace("`${export}`", EXPORT)
                .replace("${condition}", condition.group(1).replace("${local.name}", "shop"));

        assertThat(Zeta.rows("SELECT CAST(SUM(cost) AS STRING) FROM (" + sql + ") WHERE day = DATE '2027-01-01'")
                        .get(0)
                        .get(0)
                        .getStringValue())
                .isEqualTo(total);
    }
}
