package dev.snowmelt.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.contracts.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MentionsTest {
    private static final TableName HOME = new TableName("SHOP", "ETL", "LOAD");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            insert overwrite into orders select * from raw.orders      | SHOP.ETL.ORDERS
            MERGE INTO sales."Big Orders" t USING s ON TRUE            | SHOP.SALES.Big Orders
            DELETE /* old */ FROM other..orders -- INTO nothing        | OTHER.PUBLIC.ORDERS
            COPY INTO raw . events FROM @drops                         | SHOP.RAW.EVENTS
            CREATE OR REPLACE TRANSIENT TABLE mart.sums AS SELECT 1    | SHOP.MART.SUMS
            TRUNCATE TABLE IF EXISTS orders                            | SHOP.ETL.ORDERS
            """)
    void findsTheTableThatIsWritten(String text, String table) {
        assertThat(new Mentions(text, HOME).written()).containsExactly(TableName.parse(table));
        assertThat(new Mentions(text, HOME).isOpaque()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CALL rebuild()",
                "EXECUTE IMMEDIATE :text",
                "INSERT INTO IDENTIFIER($name) SELECT 1",
                "BEGIN USE SCHEMA raw; DELETE FROM orders; END"
            })
    void vouchesForNoTextThatHidesItsWrites(String text) {
        assertThat(new Mentions(text, HOME).isOpaque()).isTrue();
    }

    @Test
    void readsNamesInTextsButNotInComments() {
        assertThat(new Mentions("WHEN SYSTEM$STREAM_HAS_DATA('raw.new_orders') -- sales.gone", HOME).all())
                .contains(TableName.parse("SHOP.RAW.NEW_ORDERS"))
                .doesNotContain(TableName.parse("SHOP.SALES.GONE"));
    }
}
