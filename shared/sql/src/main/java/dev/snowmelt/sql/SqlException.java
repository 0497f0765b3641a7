package dev.snowmelt.sql;

import dev.snowmelt.sql.tree.Position;

/** Text that is not SQL, or SQL that the parser does not know. */
public final class SqlException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Position at;
    private final String problem;

    public SqlException(Position at, String problem) {
        super(at + ": " + problem, null, false, false);
        this.at = at;
        this.problem = problem;
    }

    public Position at() {
        return at;
    }

    public String problem() {
        return problem;
    }
}
