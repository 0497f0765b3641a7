package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Query;
import dev.snowmelt.sql.tree.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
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
        "ROW ACCESS POLICY"
    };

    private final Cursor in;
    private final QueryParser queries;
    private final ExprParser expressions;
    private final ColumnParser columns;

    DdlParser(Cursor in, QueryParser queries) {
        this.in = in;
        this.queries = queries;
        expressions = queries.expressions();
        columns = new ColumnParser(in, expressions);
    }

    Ddl create() {
        boolean orReplace = in.accept("OR", "REPLACE");
        Set<String> modifiers = new TreeSet<>();
        for (String word = modifier(); word != null; word = modifier()) {
            modifiers.add(word.equals("TEMPORARY") ? "TEMP" : word);
        }
        String kind = in.expectAny(KINDS);
        if (kind.equals("DYNAMIC TABLE")) {
            modifiers.add("DYNAMIC");
        }
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        Ddl.Header header = new Ddl.Header(in.name(), orReplace, ifNotExists, Set.copyOf(modifiers));
        return switch (kind) {
            case "TABLE" -> table(header);
            case "VIEW", "DYNAMIC TABLE", "MATERIALIZED VIEW" -> view(header);
            case "STREAM" -> stream(header);
            case "TASK", "PIPE" -> routine(kind, header);
            case "MASKING POLICY", "ROW ACCESS POLICY" -> policy(kind, header);
            default -> new Ddl.CreateObject(kind, header, options());
        };
    }

    Ddl drop() {
        String kind = in.expectAny(KINDS);
        boolean ifExists = in.accept("IF", "EXISTS");
        Name name = in.name();
        in.acceptAny("CASCADE", "RESTRICT");
        return new Ddl.Drop(kind, name, ifExists);
    }

    private @Nullable String modifier() {
        return in.acceptAny("TRANSIENT", "TEMPORARY", "TEMP", "SECURE");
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
                ? new Relation.Table(in.name(), queries.asOf(), new Relation.Alias(null, List.of()))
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
        List<String> names = in.sees("(") ? in.identifiers() : List.of();
        layout(List.of(), List.of());
        in.expect("AS");
        Token first = in.peek();
        Query query = queries.query();
        return new Ddl.CreateView(header, names, query, in.textFrom(first));
    }

    private Ddl stream(Ddl.Header header) {
        in.expect("ON", "TABLE");
        return new Ddl.CreateStream(header, in.name(), queries.asOf(), options());
    }

    private Ddl routine(String kind, Ddl.Header header) {
        Map<String, Expr> options = options();
        List<Name> after = in.accept("AFTER") ? in.commas(in::name) : List.of();
        String condition = in.accept("WHEN") ? in.textOf(expressions::expression) : null;
        in.expect("AS");
        return new Ddl.CreateRoutine(kind, header, options, after, condition, in.restOfStatement());
    }

    private Ddl policy(String kind, Ddl.Header header) {
        in.expect("AS");
        List<Ddl.ColumnDef> parameters = in.parenthesized(() -> in.commas(() -> columns.column(new ArrayList<>())));
        in.expect("RETURNS");
        new TypeParser(in).type();
        in.expect("->");
        return new Ddl.CreatePolicy(kind, header, parameters, in.textOf(expressions::expression));
    }
}
