package dev.snowmelt.sql.translate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowmelt.sql.Dialect;
import dev.snowmelt.sql.SqlParser;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What translations look like. That they give Snowflake's results is checked by ZetaSQL, in deploy/tests. */
class TranslatorTest {
    private static final String SCRIPT = """
            -- Orders by day.
            create or replace table shop.orders (id int, doc variant, total number(10,2), at timestamp_ntz) cluster by (id);
            create view shop.daily as
            with lines as (select id, f.value:sku::varchar sku from orders, lateral flatten(doc:lines) f)
            select date_trunc(week, at) w, -- Monday
              sum(total) / count(*) as mean, listagg(sku, ',') within group (order by sku) skus
            from orders join lines using (id) group by all qualify row_number() over (order by mean desc) < 9;
            merge into shop.orders o using (select 1 id) n on o.id = n.id when matched then delete;
            create procedure shop.trim(days int) returns varchar language sql as $$
            declare gone int default 0; c cursor for select id from orders;
            begin
              for r in c do if (r.id > :days) then gone := gone + 1; end if; end for;
              return 'gone: ' || gone;
            exception when other then return sqlerrm;
            end $$;
            """;

    private final Translator translator = new Translator();

    @Test
    void keepsCommentsUsesTypesAndLaysItsOutputOut() {
        Translation translation = translator.translate(SCRIPT);

        assertThat(translation.status()).isEqualTo(Translation.Status.TRANSLATED);
        assertThat(translation.sql())
                .startsWith("-- Orders by day.\nCREATE OR REPLACE TABLE SHOP.ORDERS (\n  ID INT64,\n")
                .contains(
                        "AS W,  -- Monday\n",
                        "ISOWEEK",
                        "FROM SHOP.ORDERS",
                        "AS BIGNUMERIC) / COUNT(*), 8)",
                        "DECLARE var_GONE INT64;",
                        "EXCEPTION WHEN ERROR THEN");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            delete from t => DELETE FROM T WHERE TRUE;
            update t set a = u.a from u where t.id = u.id => UPDATE T SET A = U.A FROM U WHERE T.ID = U.ID;
            create table s.b clone s.a => CREATE TABLE S.B CLONE S.A;
            select "order", "a`b" from "my table" => REVIEW
            select 'it''s \\n' as "select" => SELECT 'it\\'s \\n' AS `select`;
            use schema db.s; select a from t => -- USE SCHEMA DB.S SELECT A FROM DB.S.T;
            create function s.f(x int) returns int as 'x + 1' => CREATE FUNCTION S.F(arg_X INT64) RETURNS INT64 AS ( arg_X + 1 );
            delete from t; commit => DELETE FROM T WHERE TRUE; -- COMMIT, which does nothing outside a transaction
            begin; delete from t; drop table u; commit => REVIEW
            create function f(x int) returns int as 'x'; create function f(x text) returns int as '1' => REVIEW
            select a from {{ ref('x') }} {{ dbt_utils.group_by(1) }} => SELECT A FROM {{ ref('x') }} {{ dbt_utils.group_by(1) }}
            select a from {{ ref('x') }} {{ dbt_utils.other(1) }} => REFUSED
            {{ config(post_hook="delete from {{ this }}") }} select 1 a => REVIEW
            select {{ dbt_utils.generate_surrogate_key(['at::date']) }} k from {{ ref('x') }} => REVIEW
            select '{{ var("d") }}'::date d from {{ ref('x') }} => SELECT CAST(LEFT('{{ var("d") }}', 10) AS DATE) AS D FROM {{ ref('x') }}
            set n = 3; select $n => DECLARE var_N INT64; SET var_N = 3; SELECT var_N;
            """)
    void writes(String snowflake, String google) {
        Translation translation = translator.translate(snowflake);

        assertThat(
                        translation.status() == Translation.Status.TRANSLATED
                                ? translation.sql().replaceAll("\\s+", " ")
                                : translation.status().name())
                .isEqualTo(google);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            select 1,   hash(a) from t => REVIEW 1:13
            select my_function(a) from t => REVIEW 1:8
            select s.nextval => REVIEW 1:8
            select * from snowflake.account_usage.users => REVIEW 1:15
            create sequence s => REFUSED 1:1
            create masking policy p as (v varchar) returns varchar -> '*' => REFUSED 1:1
            create function f() returns int language python handler = 'f' as 'def f(): return 1' => REFUSED 1:1
            select 'never closed => REFUSED 1:8
            """)
    void whatCannotKeepItsMeaningIsNeverPassedThrough(String snowflake, String finding) {
        Translation translation = translator.translate(snowflake);

        assertThat(translation.findings())
                .extracting(found -> found.severity() + " " + found.line() + ":" + found.column())
                .contains(finding);
        assertThat(translation.findings()).allMatch(found -> !found.advice().isBlank());
        assertThat(translation.status()).isNotEqualTo(Translation.Status.TRANSLATED);
    }

    @Test
    void aDbtModelKeepsItsJinja() {
        Translation translation = translator.translate("""
                {{ config(materialized='incremental', unique_key='id') }}
                select id, iff(paid, 1, 0) as paid_count from {{ ref('orders') }}
                {% if is_incremental() %}
                where at > (select dateadd(day, -1, max(at)) from {{ this }})
                {% endif %}
                """);

        assertThat(translation.status()).isEqualTo(Translation.Status.TRANSLATED);
        assertThat(translation.sql())
                .startsWith("{{ config(materialized='incremental', unique_key='id') }}\n")
                .containsSubsequence(
                        "IF(PAID, 1, 0)",
                        "FROM {{ ref('orders') }}\n{% if is_incremental() %}\nWHERE",
                        "DATE_ADD(",
                        "{{ this }}",
                        "{% endif %}")
                .doesNotContain(";");
    }

    @Test
    void printingAndParsingAgainGivesTheSameTree() {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            String written = condition(random, 4);
            String printed = translator.translate("SELECT " + written).sql().replaceAll("^SELECT|;$", "");

            assertThat(tree(printed, Dialect.GOOGLE_SQL))
                    .as("%s as %s", written, printed)
                    .isEqualTo(tree(written, Dialect.SNOWFLAKE));
        }
    }

    private static String tree(String sql, Dialect dialect) {
        return SqlParser.expression(sql, dialect)
                .toString()
                .replaceAll("at=(Position\\[[^]]*]|line \\d+, column \\d+)", "");
    }

    private static String condition(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(6)) {
            case 0 ->
                "(" + number(random, depth)
                        + List.of(" = ", " < ", " <> ", " >= ").get(random.nextInt(4)) + number(random, depth) + ")";
            case 1 -> "(NOT " + condition(random, depth - 1) + ")";
            case 2 ->
                "(" + number(random, depth - 1) + " BETWEEN " + number(random, depth - 1) + " AND "
                        + number(random, depth - 1) + ")";
            case 3 -> "(" + condition(random, depth - 1) + " IS NULL)";
            default ->
                "(" + condition(random, depth - 1) + (random.nextBoolean() ? " AND " : " OR ")
                        + condition(random, depth - 1) + ")";
        };
    }

    private static String number(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(6)) {
            case 0 -> List.of("A", "T.B", "C").get(random.nextInt(3));
            case 1 -> "(- " + number(random, depth - 1) + ")";
            case 2 -> "CASE WHEN " + condition(random, depth - 1) + " THEN " + number(random, depth - 1) + " END";
            default ->
                "(" + number(random, depth - 1) + " " + "+-*/".charAt(random.nextInt(4)) + " "
                        + number(random, depth - 1) + ")";
        };
    }

    @Test
    void mutatedInputGivesATranslationOrAFinding() {
        Random random = new Random(Long.getLong("seed", 1));
        List<String> words = List.of(SCRIPT.split("(?<=\\W)|(?=\\W)", -1));
        Set<Translation.Status> seen = EnumSet.noneOf(Translation.Status.class);
        for (int round = 0; round < Integer.getInteger("rounds", 3_000); round++) {
            List<String> mutated = new ArrayList<>(words);
            for (int change = random.nextInt(4); change >= 0; change--) {
                mutated.set(
                        random.nextInt(words.size()),
                        random.nextBoolean() ? "" : " " + words.get(random.nextInt(words.size())) + " ");
            }
            seen.add(translator.translate(String.join("", mutated)).status());
        }

        assertThat(seen).containsExactly(Translation.Status.values());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(",
                "not ",
                "- ",
                "abs(",
                "(select ",
                "case when ",
                "1 + ",
                "a or ",
                "nvl2(a, a, ",
                "a::int::",
                "begin "
            })
    void whatIsNestedTooDeeplyIsRefused(String opening) {
        Translation translation =
                translator.translate((opening.equals("begin ") ? "" : "select ") + opening.repeat(100_000) + "1");

        assertThat(translation.status()).isEqualTo(Translation.Status.REFUSED);
    }

    @ParameterizedTest
    @CsvSource({"abs(, )", "'(select a from t where b in ', )", "(select * from , )", "'case when a then ', ' end'"})
    void noDepthOverflowsTheStack(String opening, String closing) {
        Set<Translation.Status> seen = IntStream.of(20, 60, 95, 190, 400)
                .mapToObj(depth -> translator
                        .translate("select " + opening.repeat(depth) + "(select 1)" + closing.repeat(depth))
                        .status())
                .collect(Collectors.toSet());

        assertThat(seen).containsExactlyInAnyOrder(Translation.Status.TRANSLATED, Translation.Status.REFUSED);
    }

    @Test
    void aTextThatDoublesAtEachLevelIsRefused() {
        assertThat(translator
                        .translate("select " + "to_json(".repeat(60) + "a" + ")".repeat(60))
                        .findings())
                .anyMatch(finding -> finding.message().contains("million characters"));
    }

    @Test
    void longListsAreFine() {
        String sql =
                "select a from t where a in (" + "1, ".repeat(50_000) + "1) and (" + "b = 1 or ".repeat(900) + "true)";

        assertThat(translator.translate(sql).status()).isEqualTo(Translation.Status.TRANSLATED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create user u password = 'hunter2-sample'",
                "create stage s credentials = (aws_secret_key = 'hunter2-sample')",
                "select 'https://me:hunter2-sample@example.com'"
            })
    void secretsAreFoundAndKeptOutOfFindings(String sql) {
        assertThat(Secrets.find(sql)).isPresent();
        assertThat(Secrets.hide(sql) + translator.translate(sql + " oops oops").findings())
                .doesNotContain("hunter2");
    }
}
