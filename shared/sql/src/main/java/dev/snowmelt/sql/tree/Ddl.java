package dev.snowmelt.sql.tree;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement that creates, changes or drops an object. Texts are kept where a catalog must give them back. */
public sealed interface Ddl extends Command {
    /** @param modifiers words such as TRANSIENT, TEMP and SECURE */
    record Header(Name name, boolean orReplace, boolean ifNotExists, Set<String> modifiers) {}

    /** @param type named "" where a query gives it */
    record ColumnDef(
            String name,
            TypeName type,
            boolean notNull,
            @Nullable String collation,
            @Nullable String defaultText,
            boolean identity,
            List<Guard> guards,
            @Nullable String comment) {}

    /** @param kind MASKING POLICY, ROW ACCESS POLICY or TAG */
    record Guard(String kind, Name name, List<String> columns) {}

    record Layout(
            List<String> primaryKey,
            @Nullable Expr partitionBy,
            List<String> clusterBy,
            List<Guard> guards,
            Map<String, Expr> options) {}

    /** At most one of {@code query}, {@code cloned} and {@code like} is given. */
    record CreateTable(
            Header header,
            List<ColumnDef> columns,
            Layout layout,
            @Nullable Query query,
            Relation.@Nullable Table cloned,
            @Nullable Name like)
            implements Ddl {}

    /** Also a dynamic table or a materialized view, whose modifiers say so. The layout has its columns' guards too. */
    record CreateView(Header header, List<String> columns, Layout layout, Query query, String queryText)
            implements Ddl {}

    /** Code that is parsed when it is needed, since it may be in another language. */
    record Body(String text, Position at) {}

    /**
     * @param kind FUNCTION or PROCEDURE
     * @param returns named TABLE for one that returns {@code table}
     * @param strict it gives NULL if any argument is
     */
    record CreateFunction(
            String kind,
            Header header,
            List<ColumnDef> parameters,
            TypeName returns,
            List<ColumnDef> table,
            String language,
            boolean strict,
            Body body)
            implements Ddl {}

    record CreateStream(Header header, Name table, Relation.@Nullable AsOf at, Map<String, Expr> options)
            implements Ddl {}

    record CreatePolicy(String kind, Header header, List<ColumnDef> parameters, String bodyText) implements Ddl {}

    /**
     * A task or a pipe. Its body is not parsed.
     *
     * @param after a task's predecessors
     */
    record CreateRoutine(
            String kind,
            Header header,
            Map<String, Expr> options,
            List<Name> after,
            @Nullable String condition,
            Body body)
            implements Ddl {}

    /** A schema, database, role, stage or tag: anything that has only options. */
    record CreateObject(String kind, Header header, Map<String, Expr> options) implements Ddl {}

    record Drop(String kind, Name name, boolean ifExists) implements Ddl {}

    record Alter(String kind, Name name, boolean ifExists, List<Change> changes) implements Ddl {}

    sealed interface Change {}

    record AddColumn(ColumnDef column, boolean ifNotExists) implements Change {}

    record DropColumn(String name, boolean ifExists) implements Change {}

    record RenameColumn(String from, String to) implements Change {}

    record RetypeColumn(String name, TypeName type) implements Change {}

    record SetNullable(String name, boolean nullable) implements Change {}

    record SetPrimaryKey(List<String> columns) implements Change {}

    record SetClusterKey(List<String> expressions) implements Change {}

    record Rename(Name to) implements Change {}

    record Swap(Name with) implements Change {}

    /** SUSPEND or RESUME. */
    record SetRunning(boolean running) implements Change {}

    record SetOptions(Map<String, Expr> options) implements Change {}

    /** @param column null for a guard of the whole object */
    record SetGuard(@Nullable String column, Guard guard) implements Change {}

    record UnsetGuard(@Nullable String column, String kind) implements Change {}
}
