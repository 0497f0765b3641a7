package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Position;
import java.util.Locale;

/**
 * @param text a word as written, or a literal's or a quoted name's value
 * @param key a word in upper case, or a symbol; empty for anything else
 */
record Token(Kind kind, String text, String key, Position at, int start, int end) {
    enum Kind {
        WORD,
        QUOTED,
        STRING,
        BYTES,
        NUMBER,
        SYMBOL,
        VARIABLE,
        STAGE,
        END
    }

    boolean is(String keywordOrSymbol) {
        return key.equals(keywordOrSymbol);
    }

    String upper() {
        return key.isEmpty() ? text.toUpperCase(Locale.ROOT) : key;
    }
}
