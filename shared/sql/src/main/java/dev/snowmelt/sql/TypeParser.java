package dev.snowmelt.sql;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.sql.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Type names, with the spellings of several words reduced to one. */
final class TypeParser {
    private static final Map<String, String> PHRASES = Map.of(
            "DOUBLE PRECISION", "DOUBLE",
            "CHARACTER VARYING", "VARCHAR",
            "CHAR VARYING", "VARCHAR",
            "WITH TIME ZONE", "TIMESTAMP_TZ",
            "WITH LOCAL TIME ZONE", "TIMESTAMP_LTZ",
            "WITHOUT TIME ZONE", "TIMESTAMP_NTZ");

    private final Cursor in;

    TypeParser(Cursor in) {
        this.in = in;
    }

    TypeName type() {
        return in.nested(() -> {
            Token first = in.peek();
            String phrase = in.acceptAny("DOUBLE PRECISION", "CHARACTER VARYING", "CHAR VARYING");
            String name =
                    phrase == null ? in.expect(Token.Kind.WORD, "a type").upper() : requireNonNull(PHRASES.get(phrase));
            List<Integer> sizes = new ArrayList<>();
            List<TypeName> elements = new ArrayList<>();
            if (name.equals("ARRAY") && in.accept("<")) {
                elements.add(type());
                in.expect(">");
            } else if (in.accept("(")) {
                do {
                    parameter(name, sizes, elements);
                } while (in.accept(","));
                in.expect(")");
            }
            String zone = name.equals("TIMESTAMP") && (in.sees("WITH") || in.sees("WITHOUT"))
                    ? in.acceptAny("WITH TIME ZONE", "WITH LOCAL TIME ZONE", "WITHOUT TIME ZONE")
                    : null;
            return new TypeName(
                    zone == null ? name : requireNonNull(PHRASES.get(zone)),
                    List.copyOf(sizes),
                    List.copyOf(elements),
                    in.textFrom(first));
        });
    }

    private void parameter(String name, List<Integer> sizes, List<TypeName> elements) {
        if (in.sees(")") && sizes.isEmpty() && elements.isEmpty()) {
            return;
        }
        if (in.sees(Token.Kind.NUMBER)) {
            sizes.add(in.integer());
            return;
        }
        if (name.equals("OBJECT")) {
            in.identifier();
        }
        elements.add(type());
        in.accept("NOT", "NULL");
    }
}
