package dev.snowmelt.sql.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement. */
public sealed interface Command
        permits Script,
                Dml,
                Ddl,
                Command.Select,
                Command.Grant,
                Command.GrantRole,
                Command.GrantAccess,
                Command.Block,
                Command.ExecuteTask,
                Command.Show,
                Command.Describe,
                Command.Use,
                Command.AlterSession,
                Command.Transaction,
                Command.Unload,
                Command.Declare,
                Command.Assign {

    record Select(Query query) implements Command {}

    /** @param kind ROLE, DATABASE ROLE or USER */
    record Grantee(String kind, Name name) {}

    /**
     * GRANT or REVOKE of privileges.
     *
     * @param on the kind of object, such as TABLE, ACCOUNT, ALL TABLES or FUTURE TABLES
     * @param object for ALL and FUTURE, the schema
     * @param trailer the words that follow, such as WITH GRANT OPTION, CASCADE or COPY CURRENT GRANTS
     */
    record Grant(
            boolean revoke,
            List<String> privileges,
            String on,
            @Nullable Name object,
            Grantee grantee,
            String trailer) implements Command {}

    record GrantRole(boolean revoke, Name role, Grantee grantee) implements Command {}

    /** @param what the keywords up to the name, such as TABLES IN SCHEMA or GRANTS ON TABLE */
    record Show(
            String what,
            @Nullable Name scope,
            @Nullable String like,
            @Nullable String startsWith,
            @Nullable Integer limit,
            @Nullable String from)
            implements Command {}

    /** GoogleSQL's GRANT or REVOKE of IAM roles on a table or a view. */
    record GrantAccess(boolean revoke, List<String> roles, String kind, Name object, List<String> principals)
            implements Command {}

    /** {@code EXECUTE IMMEDIATE 'BEGIN ...; END'} */
    record Block(List<Command> commands) implements Command {}

    record ExecuteTask(Name task) implements Command {}

    record Describe(Name table) implements Command {}

    record Use(String kind, Name name) implements Command {}

    record AlterSession(Map<String, Expr> parameters) implements Command {}

    enum Transaction implements Command {
        BEGIN,
        COMMIT,
        ROLLBACK
    }

    /** {@code COPY INTO @stage/path FROM ...} */
    record Unload(Name stage, String path, Query query, Map<String, Expr> options) implements Command {}

    record Declare(
            List<String> names,
            @Nullable TypeName type,
            @Nullable Expr initial) implements Command {}

    record Assign(List<String> names, Expr value) implements Command {}
}
