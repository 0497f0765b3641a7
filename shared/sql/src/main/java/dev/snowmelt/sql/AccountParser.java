package dev.snowmelt.sql;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Query;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** GRANT and REVOKE, and Snowflake's SHOW, COPY and EXECUTE, each from after its first word. */
final class AccountParser {
    private final Cursor in;
    private final QueryParser queries;

    AccountParser(Cursor in, QueryParser queries) {
        this.in = in;
        this.queries = queries;
    }

    Command execute() {
        if (in.expectAny("TASK", "IMMEDIATE").equals("TASK")) {
            return new Command.ExecuteTask(in.name());
        }
        Matcher block = Pattern.compile("(?is)\\s*BEGIN\\s(.*;)\\s*END\\s*;?\\s*")
                .matcher(in.peek().text());
        // A block inside a block would escape the limit on nesting.
        if (!in.sees(Token.Kind.STRING)
                || !block.matches()
                || SqlParser.split(block.group(1), Dialect.SNOWFLAKE).stream()
                        .anyMatch(piece -> piece.text().matches("(?is)EXECUTE\\b(?!\\s+TASK).*"))) {
            throw in.expected("a text with BEGIN, plain statements and END");
        }
        in.next();
        return new Command.Block(SqlParser.script(block.group(1), Dialect.SNOWFLAKE));
    }

    private Command access(boolean revoke) {
        List<String> roles = in.commas(in::identifier);
        in.expect("ON");
        String kind = in.expectAny("TABLE", "VIEW");
        Name object = in.name();
        in.expect(revoke ? "FROM" : "TO");
        return new Command.GrantAccess(revoke, roles, kind, object, in.commas(in::string));
    }

    Command grant(boolean revoke) {
        if (!in.isSnowflake()) {
            return access(revoke);
        }
        if (in.acceptAny("ROLE", "DATABASE ROLE") != null) {
            return new Command.GrantRole(revoke, in.name(), grantee(revoke));
        }
        List<String> privileges = in.commas(() -> wordsUntil("ON"));
        in.expect("ON");
        String bulk = in.acceptAny("ALL", "FUTURE");
        String on = bulk == null
                ? in.expectAny(
                        "ACCOUNT",
                        "TABLE",
                        "VIEW",
                        "DYNAMIC TABLE",
                        "SCHEMA",
                        "DATABASE",
                        "WAREHOUSE",
                        "INTEGRATION",
                        "STAGE",
                        "TASK",
                        "PIPE",
                        "STREAM")
                : bulk + " " + in.expectAny("TABLES", "VIEWS", "DYNAMIC TABLES", "EXTERNAL TABLES", "ICEBERG TABLES");
        if (bulk != null) {
            in.expect("IN", "SCHEMA");
        }
        Name object = on.equals("ACCOUNT") ? null : in.name();
        Command.Grantee grantee = grantee(revoke);
        String trailer = in.acceptAny(
                "WITH GRANT OPTION", "COPY CURRENT GRANTS", "REVOKE CURRENT GRANTS", "CASCADE", "RESTRICT");
        return new Command.Grant(revoke, privileges, on, object, grantee, requireNonNullElse(trailer, ""));
    }

    private Command.Grantee grantee(boolean revoke) {
        in.expect(revoke ? "FROM" : "TO");
        return new Command.Grantee(
                requireNonNullElse(in.acceptAny("ROLE", "DATABASE ROLE", "USER"), "ROLE"), in.name());
    }

    private String wordsUntil(String stop) {
        StringJoiner words = new StringJoiner(" ");
        do {
            words.add(in.expect(Token.Kind.WORD, "a privilege").upper());
        } while (!in.sees(stop) && !in.sees(","));
        return words.toString();
    }

    Command show() {
        String what = in.expectAny(
                "TABLES",
                "VIEWS",
                "OBJECTS",
                "STREAMS",
                "TASKS",
                "PIPES",
                "STAGES",
                "DYNAMIC TABLES",
                "SCHEMAS",
                "TRANSACTIONS",
                "GRANTS",
                "FUTURE GRANTS");
        String like = in.accept("LIKE") ? in.string() : null;
        String scope =
                in.acceptAny("IN ACCOUNT", "IN SCHEMA", "IN DATABASE", "ON TABLE", "ON SCHEMA", "TO ROLE", "OF ROLE");
        Name name = scope == null || scope.equals("IN ACCOUNT") ? null : in.name();
        String startsWith = in.accept("STARTS", "WITH") ? in.string() : null;
        Integer limit = in.accept("LIMIT") ? Integer.valueOf(in.integer()) : null;
        return new Command.Show(
                scope == null ? what : what + " " + scope,
                name,
                like,
                startsWith,
                limit,
                limit != null && in.accept("FROM") ? in.string() : null);
    }

    Command copy() {
        in.expect("INTO");
        Token location = in.peek();
        Matcher parts = Pattern.compile("@((?:\"[^\"]*\"|[^/\"])+)/?(.*)").matcher(location.text());
        if ((location.kind() != Token.Kind.STAGE && location.kind() != Token.Kind.STRING) || !parts.matches()) {
            throw in.expected("a stage to unload to, such as @stage/path");
        }
        in.next();
        in.expect("FROM");
        Query query = in.parenthesized(queries::query);
        return new Command.Unload(
                SqlParser.name(parts.group(1), Dialect.SNOWFLAKE),
                parts.group(2),
                query,
                queries.expressions().options());
    }
}
