package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Position;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import dev.snowmelt.sql.tree.TypeName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE and DROP, each from after its first word. */
final class DdlParser {
    static final String[] KINDS = {
        "TABLE",
        "VIEW",
        "DYNAMIC TABLE",
        "MATERIALIZED VIEW",
        "STREAM",
        "SCHEMA",
        "DATABASE ROLE",
        "DATABASE",
        "ROLE",
        "STAGE",
        "TASK",
        "PIPE",
        "TAG",
        "MASKING POLICY",
        "ROW ACCESS POLICY",
        "FUNCTION",
        "PROCEDURE",
        "SEQUENCE"
    };

    private final Cursor in;
    private final QueryParser queries;
    private final ExprParser expressions;
    private final ColumnParser columns;

    private final ScriptParser scripts;

    DdlParser(Cursor in, QueryParser queries, ScriptParser scripts) {
        this.scripts = scripts;
        this.in = in;
        this.queries = queries;
        expressions = queries.expressions();
        columns = new ColumnParser(in, expressions);
    }

    Ddl create() {
        boolean orReplace = in.accept("OR", "REPLACE");
        Set<String> modifiers = new TreeSet<>();
        for (String word = modifier(); word != null; word = modifier()) {
            modifiers.add(
                    word.endsWith("TEMP") || word.endsWith("TEMPORARY") || word.equals("VOLATILE") ? "TEMP" : word);
        }
        String kind = in.expectAny(KINDS);
        if (kind.equals("DYNAMIC TABLE") || kind.equals("MATERIALIZED VIEW")) {
            modifiers.add(kind.substring(0, kind.indexOf(' ')));
        }
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        Name name = in.name();
        Ddl.Header header = new Ddl.Header(
                name,
                orReplace,
                ifNotExists || (in.isSnowflake() && in.accept("IF", "NOT", "EXISTS")),
                Set.copyOf(modifiers));
        return switch (kind) {
            case "TABLE" -> table(header);
            case "VIEW", "DYNAMIC TABLE", "MATERIALIZED VIEW" -> view(header);
            case "STREAM" -> stream(header);
            case "FUNCTION", "PROCEDURE" -> function(kind, header);
            case "TASK", "PIPE" -> routine(kind, header);
            case "MASKING POLICY", "ROW ACCESS POLICY" -> policy(kind, header);
            default -> new Ddl.CreateObject(kind, header, options());
        };
    }

    Ddl drop() {
        String kind = in.expectAny(KINDS);
        boolean ifExists = in.accept("IF", "EXISTS");
        Name name = in.name();
        if (in.sees("(")) {
            in.skipParentheses();
        }
        in.acceptAny("CASCADE", "RESTRICT");
        return new Ddl.Drop(kind, name, ifExists);
    }

    private @Nullable String modifier() {
        return in.acceptAny(
                "TRANSIENT",
                "TEMPORARY",
                "TEMP",
                "SECURE",
                "LOCAL TEMPORARY",
                "GLOBAL TEMPORARY",
                "LOCAL TEMP",
                "VOLATILE");
    }

    private Ddl table(Ddl.Header header) {
        List<Ddl.ColumnDef> definitions = new ArrayList<>();
        List<String> key = new ArrayList<>();
        List<String> earlyClusterBy = in.accept("CLUSTER", "BY") ? clusterKey(in, expressions) : List.of();
        if (in.accept("(")) {
            do {
                if (columns.seesConstraint()) {
                    columns.constraint(key);
                } else {
                    definitions.add(columns.column(key));
                }
            } while (in.accept(",") && !in.sees(")"));
            in.expect(")");
        }
        Relation.Table cloned = in.accept("CLONE")
                ? new Relation.Table(in.name(), queries.relations().asOf(), new Relation.Alias(null, List.of()))
                : null;
        Name like = in.accept("LIKE") ? in.name() : null;
        Ddl.Layout layout = layout(key, earlyClusterBy);
        Query query = in.accept("AS") ? queries.query() : null;
        if (definitions.isEmpty() && cloned == null && like == null && query == null) {
            throw in.expected("columns, AS, CLONE or LIKE");
        }
        return new Ddl.CreateTable(header, List.copyOf(definitions), layout, query, cloned, like);
    }

    private Ddl.Layout layout(List<String> key, List<String> earlyClusterBy) {
        Expr partitionBy = null;
        List<String> clusterBy = earlyClusterBy;
        List<Ddl.Guard> guards = new ArrayList<>();
        Map<String, Expr> options = new LinkedHashMap<>();
        while (true) {
            if (in.accept("PARTITION", "BY")) {
                partitionBy = expressions.expression();
            } else if (in.accept("CLUSTER", "BY")) {
                clusterBy = clusterKey(in, expressions);
            } else if (in.sees("COPY", "GRANTS")) {
                options.put("COPY GRANTS", new Expr.Literal(Expr.LiteralKind.BOOLEAN, "TRUE", in.at()));
                in.expect("COPY", "GRANTS");
            } else if (in.sees("OPTIONS") || in.peek(1).is("=")) {
                options.putAll(options());
            } else if (!columns.guards(guards)) {
                return new Ddl.Layout(
                        List.copyOf(key), partitionBy, clusterBy, List.copyOf(guards), Map.copyOf(options));
            }
        }
    }

    /** Snowflake's expressions as written, or BigQuery's column names. */
    static List<String> clusterKey(Cursor in, ExprParser expressions) {
        if (!in.isSnowflake()) {
            return in.commas(in::identifier);
        }
        in.accept("LINEAR");
        return in.parenthesized(() -> in.commas(() -> in.textOf(expressions::expression)));
    }

    private Map<String, Expr> options() {
        if (in.accept("OPTIONS")) {
            return in.parenthesized(expressions::options);
        }
        if (in.peek(1).is("=") && !in.sees(Token.Kind.WORD)) {
            throw in.expected("an option's name");
        }
        return expressions.options();
    }

    private Ddl view(Ddl.Header header) {
        in.accept("COPY", "GRANTS");
        List<Ddl.ColumnDef> named = in.sees("(") ? definitions() : List.of();
        Ddl.Layout own = layout(List.of(), List.of());
        List<Ddl.Guard> guards = Stream.concat(
                        own.guards().stream(), named.stream().flatMap(column -> column.guards().stream()))
                .toList();
        in.expect("AS");
        Token first = in.peek();
        Query query = queries.query();
        return new Ddl.CreateView(
                header,
                named.stream().map(Ddl.ColumnDef::name).toList(),
                new Ddl.Layout(List.of(), own.partitionBy(), own.clusterBy(), guards, own.options()),
                query,
                in.textFrom(first));
    }

    private List<Ddl.ColumnDef> definitions() {
        return in.parenthesized(() -> in.sees(")") ? List.of() : in.commas(() -> columns.column(new ArrayList<>())));
    }

    /** Its settings come in any order. Those that are not kept do not change what it gives. */
    private Ddl function(String kind, Ddl.Header header) {
        List<Ddl.ColumnDef> parameters = definitions();
        in.accept("COPY", "GRANTS");
        in.expect("RETURNS");
        boolean tabular = in.accept("TABLE");
        TypeName returns = tabular ? new TypeName("TABLE", List.of(), List.of(), "TABLE") : new TypeParser(in).type();
        List<Ddl.ColumnDef> table = tabular ? definitions() : List.of();
        String language = "SQL";
        boolean strict = false;
        while (!in.seesEnd() && !in.accept("AS")) {
            if (in.accept("LANGUAGE")) {
                language = in.next().upper();
            } else if (in.acceptAny("STRICT", "RETURNS NULL ON NULL INPUT") != null) {
                strict = true;
            } else if (!in.accept("EXECUTE", "AS")) {
                in.next();
            }
        }
        Token first = in.peek();
        Ddl.Body body = in.seesEnd()
                ? new Ddl.Body("", first.at())
                : new Ddl.Body(ScriptParser.seesBlock(in) ? in.textOf(scripts::block) : in.string(), first.at());
        return new Ddl.CreateFunction(kind, header, parameters, returns, table, language, strict, body);
    }

    private Ddl stream(Ddl.Header header) {
        in.accept("COPY", "GRANTS");
        in.expectAny("ON TABLE", "ON VIEW", "ON DYNAMIC TABLE");
        return new Ddl.CreateStream(header, in.name(), queries.relations().asOf(), options());
    }

    private Ddl routine(String kind, Ddl.Header header) {
        Map<String, Expr> options = new LinkedHashMap<>(options());
        List<Name> after = in.accept("AFTER") ? in.commas(in::name) : List.of();
        options.putAll(options());
        String condition = in.accept("WHEN") ? in.textOf(expressions::expression) : null;
        in.expect("AS");
        Position at = in.at();
        return new Ddl.CreateRoutine(
                kind,
                header,
                options,
                after,
                condition,
                new Ddl.Body(ScriptParser.seesBlock(in) ? in.textOf(scripts::block) : in.restOfStatement(), at));
    }

    private Ddl policy(String kind, Ddl.Header header) {
        in.expect("AS");
        List<Ddl.ColumnDef> parameters = definitions();
        in.expect("RETURNS");
        new TypeParser(in).type();
        in.expect("->");
        String body = in.textOf(expressions::expression);
        options();
        return new Ddl.CreatePolicy(kind, header, parameters, body);
    }
}
