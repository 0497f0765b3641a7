package dev.snowmelt.snowflake;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.MigrationFile;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The names in a task's, a pipe's or a view's text. It is no parser: it finds too many names that are read, and a
 * text whose writes it cannot vouch for is opaque.
 *
 * @param home gives the database and the schema of names that lack them
 */
record Mentions(String text, TableName home) {
    private static final String PART = "(?:\"(?:[^\"]++|\"\")++\"|[\\p{L}_][\\p{L}\\p{N}_$]*+)";
    private static final String NAME = PART + "(?:\\s*+\\.\\s*+(?:\\.\\s*+)?" + PART + "){0,2}";
    private static final Pattern ANY_NAME = Pattern.compile(NAME);
    private static final Pattern NAME_PART = Pattern.compile(PART);

    /** Texts are kept, since a procedure's body is one. */
    private static final Pattern COMMENT =
            Pattern.compile("('(?:[^'\\\\]++|\\\\.)*+'|\"[^\"]*+\")|(?:--|//)[^\\n]*+|/\\*.*?\\*/", Pattern.DOTALL);

    private static final Pattern WRITE =
            Pattern.compile("(?i)\\b(?:INTO|UPDATE|DELETE\\s+FROM|SWAP\\s+WITH|RENAME\\s+TO|TRUNCATE(?:\\s+TABLE)?"
                    + "|(?:CREATE|REPLACE|TRANSIENT|ALTER|DROP)\\s+TABLE)\\s+(?:IF\\s+(?:NOT\\s+)?EXISTS\\s+)?(" + NAME
                    + ")");

    private static final Pattern OPAQUE =
            Pattern.compile("(?i)\\b(?:CALL\\s|EXECUTE\\s|IDENTIFIER\\s*\\(|USE\\s+(?:SCHEMA|DATABASE)\\b)");

    Mentions {
        text = COMMENT.matcher(text).replaceAll(found -> found.group(1) == null ? " " : "$1");
    }

    Set<TableName> all() {
        return names(ANY_NAME, 0);
    }

    Set<TableName> written() {
        return names(WRITE, 1);
    }

    boolean isOpaque() {
        return OPAQUE.matcher(text).find();
    }

    private Set<TableName> names(Pattern pattern, int group) {
        return pattern.matcher(text)
                .results()
                .map(found -> resolve(found.group(group)))
                .collect(Collectors.toSet());
    }

    private TableName resolve(String name) {
        List<String> parts = NAME_PART
                .matcher(name)
                .results()
                .map(part -> MigrationFile.identifier(part.group()))
                .toList();
        String last = parts.get(parts.size() - 1);
        if (parts.size() == 2 && NAME_PART.matcher(name).replaceAll("").matches("\\s*\\.\\s*\\.\\s*")) {
            return new TableName(parts.get(0), "PUBLIC", last);
        }
        return new TableName(
                parts.size() == 3 ? parts.get(0) : home.database(),
                parts.size() >= 2 ? parts.get(parts.size() - 2) : home.schema(),
                last);
    }
}
