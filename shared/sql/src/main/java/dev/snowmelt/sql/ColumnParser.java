package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Column definitions, table constraints, and the policies and tags that either can carry. */
final class ColumnParser {
    private final Cursor in;
    private final ExprParser expressions;
    private final TypeParser types;

    ColumnParser(Cursor in, ExprParser expressions) {
        this.in = in;
        this.expressions = expressions;
        types = new TypeParser(in);
    }

    /** @param primaryKey receives the column's name if it is declared the key */
    Ddl.ColumnDef column(List<String> primaryKey) {
        String name = in.anyIdentifier();
        boolean typed = in.sees(Token.Kind.WORD)
                && !Set.of("COMMENT", "WITH", "MASKING", "TAG")
                        .contains(in.peek().key());
        TypeName type = typed ? types.type() : new TypeName("", List.of(), List.of(), "");
        String comment = null;
        boolean notNull = false;
        boolean identity = false;
        String collation = null;
        String defaultText = null;
        List<Ddl.Guard> guards = new ArrayList<>();
        while (true) {
            if (in.accept("NOT", "NULL")) {
                notNull = true;
            } else if (in.accept("COMMENT")) {
                comment = in.string();
            } else if (in.accept("COLLATE")) {
                collation = in.string();
            } else if (in.accept("DEFAULT")) {
                defaultText = in.textOf(expressions::expression);
            } else if (in.acceptAny("AUTOINCREMENT", "IDENTITY") != null) {
                identity = true;
                sequenceSettings();
            } else if (in.accept("PRIMARY", "KEY")) {
                primaryKey.add(name);
            } else if (!guards(guards) && !skipUnenforced()) {
                return new Ddl.ColumnDef(
                        name, type, notNull, collation, defaultText, identity, List.copyOf(guards), comment);
            }
        }
    }

    boolean seesConstraint() {
        return in.sees("CONSTRAINT")
                || in.sees("PRIMARY", "KEY")
                || in.sees("UNIQUE", "(")
                || in.sees("FOREIGN", "KEY");
    }

    void constraint(List<String> primaryKey) {
        if (in.accept("CONSTRAINT")) {
            in.identifier();
        }
        boolean primary = in.expectAny("PRIMARY KEY", "UNIQUE", "FOREIGN KEY").startsWith("PRIMARY");
        List<String> columns = in.identifiers();
        if (primary) {
            primaryKey.addAll(columns);
        }
        while (skipUnenforced()) {
            // They change no row.
        }
    }

    /** Adds the policy or the tags that come next, if any do. */
    boolean guards(List<Ddl.Guard> guards) {
        String phrase = in.acceptAny(
                "WITH MASKING POLICY",
                "MASKING POLICY",
                "WITH ROW ACCESS POLICY",
                "ROW ACCESS POLICY",
                "WITH TAG",
                "TAG");
        if (phrase == null) {
            return false;
        }
        String kind = phrase.replace("WITH ", "");
        if (kind.equals("TAG")) {
            guards.addAll(in.sees("(") ? in.parenthesized(this::tags) : tags());
        } else {
            Name policy = in.name();
            guards.add(new Ddl.Guard(kind, policy, in.acceptAny("ON", "USING") == null ? List.of() : in.identifiers()));
        }
        return true;
    }

    private List<Ddl.Guard> tags() {
        return in.commas(() -> {
            Name tag = in.name();
            in.expect("=");
            in.string();
            return new Ddl.Guard("TAG", tag, List.of());
        });
    }

    private void sequenceSettings() {
        if (in.sees("(")) {
            in.parenthesized(() -> in.commas(in::integer));
        }
        while (in.acceptAny("START WITH", "START", "INCREMENT BY", "INCREMENT") != null) {
            in.accept("=");
            in.integer();
        }
        in.acceptAny("ORDER", "NOORDER");
    }

    private boolean skipUnenforced() {
        if (in.accept("COMMENT")) {
            in.string();
        } else if (in.accept("CONSTRAINT")) {
            in.identifier();
        } else if (in.accept("OPTIONS")) {
            in.parenthesized(expressions::options);
        } else if (in.acceptAny("FOREIGN KEY REFERENCES", "REFERENCES") != null) {
            in.name();
            if (in.sees("(")) {
                in.identifiers();
            }
        } else {
            return in.acceptAny(
                            "NULL",
                            "UNIQUE",
                            "NOT ENFORCED",
                            "RELY",
                            "NORELY",
                            "NOT DEFERRABLE",
                            "NOVALIDATE",
                            "ON DELETE CASCADE",
                            "ON DELETE NO ACTION",
                            "ON UPDATE NO ACTION")
                    != null;
        }
        return true;
    }
}
