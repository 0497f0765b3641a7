package dev.snowmelt.operator.inventory;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.snowmelt.contracts.NamePart;
import dev.snowmelt.operator.Exit;
import dev.snowmelt.operator.translate.Batch;
import dev.snowmelt.operator.translate.SqlFile;
import dev.snowmelt.sql.translate.Finding;
import dev.snowmelt.sql.translate.Translation;
import dev.snowmelt.sql.translate.Translator;
import dev.snowmelt.sql.tree.Command;
import dev.snowmelt.sql.tree.Ddl;
import dev.snowmelt.sql.tree.Expr;
import dev.snowmelt.sql.tree.Name;
import dev.snowmelt.sql.tree.Script;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads objects from SQL. What each takes to move is what the translator makes of it. */
public final class FromScripts {
    private static final String NO_OBJECT = "SCHEMA|DATABASE|WAREHOUSE|USER";
    private static final Pattern PIPE_TARGET =
            Pattern.compile("(?i)\\bCOPY\\s+INTO\\s+((?:\"[^\"]+\"|[\\w$]+)(?:\\.(?:\"[^\"]+\"|[\\w$]+)){0,2})");

    private final Holdings holdings;
    private final SqlFile file;
    private final List<Finding> looseFindings = new ArrayList<>();
    private final Set<List<String>> looseReads = new HashSet<>();
    private final Set<List<String>> looseWrites = new HashSet<>();
    /** What this file has created and not dropped again. */
    private final Multimap<List<String>, Found> defined = LinkedHashMultimap.create();

    private List<String> schema = List.of();

    private FromScripts(Holdings holdings, SqlFile file) {
        this.holdings = holdings;
        this.file = file;
    }

    public static void read(Holdings holdings, List<SqlFile> files) {
        List<Translation> translations = Batch.translate(new Translator(), files);
        for (int place = 0; place < files.size(); place++) {
            if (files.get(place).kind() != SqlFile.Kind.SCRIPT
                    && files.get(place).kind() != SqlFile.Kind.RECORD) {
                throw new Exit.Stop(
                        Exit.WRONG_CALL,
                        files.get(place).name()
                                + " is part of a dbt project. Run `dbt parse`, and name its target/manifest.json.");
            }
            new FromScripts(holdings, files.get(place)).read(translations.get(place));
        }
    }

    private void read(Translation translation) {
        translation.statements().forEach(this::read);
        holdings.objects.addAll(defined.values());
        if (!looseReads.isEmpty()
                || !looseWrites.isEmpty()
                || Found.firstObstacle(looseFindings).isPresent()) {
            Optional<String> obstacle = Found.firstObstacle(looseFindings);
            holdings.objects.add(new Found(
                    "SCRIPT",
                    List.of(file.name()),
                    file.name(),
                    obstacle.isPresent() ? Found.Route.MANUAL_SQL : Found.Route.AUTOMATIC,
                    obstacle.orElse("It translates."),
                    looseReads,
                    looseWrites,
                    "",
                    ""));
        }
    }

    private void read(Translation.Statement statement) {
        Command command = statement.step().command();
        if (command instanceof Command.Use use && use.kind().matches("SCHEMA|DATABASE")) {
            List<String> parts = use.name().parts();
            schema = parts.size() > 1
                    ? parts
                    : use.kind().equals("DATABASE")
                            ? List.of(use.name().last(), "PUBLIC")
                            : Stream.concat(schema.stream().limit(schema.size() / 2), parts.stream())
                                    .toList();
        } else if (command instanceof Command.Grant grant) {
            grant.privileges().stream()
                    .filter(privilege -> !grant.revoke())
                    .forEach(privilege -> holdings.grants.add(new Inventory.Grant(
                            grant.grantee().name().last(),
                            privilege,
                            grant.on(),
                            grant.object() == null
                                    ? ""
                                    : Holdings.spell(grant.object().parts()))));
        } else if (command instanceof Command.GrantRole grant) {
            if (!grant.revoke()) {
                holdings.grants.add(new Inventory.Grant(
                        grant.grantee().name().last(),
                        "USAGE",
                        "ROLE",
                        grant.role().last()));
            }
        } else if (command instanceof Ddl.Alter alter && alter.changes().contains(new Ddl.SetRunning(false))) {
            holdings.suspended.add(Holdings.spell(full(alter.name().parts(), schema)));
        } else if (command instanceof Ddl.Alter alter && alter.changes().contains(new Ddl.SetRunning(true))) {
            holdings.suspended.remove(Holdings.spell(full(alter.name().parts(), schema)));
        } else if (command instanceof Ddl.Drop drop && !drop.kind().matches("FUNCTION|PROCEDURE")) {
            defined.removeAll(full(drop.name().parts(), schema));
        } else if (command instanceof Ddl.Alter alter
                && alter.changes().size() == 1
                && alter.changes().get(0) instanceof Ddl.Rename rename) {
            List<String> name = full(rename.to().parts(), schema);
            defined.removeAll(full(alter.name().parts(), schema))
                    .forEach(object -> defined.put(name, object.renamed(name)));
        } else if (!define(statement)) {
            looseFindings.addAll(statement.findings());
            looseReads.addAll(names(statement.reads().stream(), schema));
            looseWrites.addAll(names(statement.writes().stream(), schema));
            if (statement.step().text().isEmpty() && !statement.findings().isEmpty()) {
                holdings.gaps.add(
                        file.name() + ": " + statement.findings().get(0).message());
            }
        }
    }

    /** False for a statement that creates nothing that lasts. */
    private boolean define(Translation.Statement statement) {
        Command command = statement.step().command();
        if (command instanceof Ddl.CreateTable create
                && !create.header().modifiers().contains("TEMP")) {
            add(create.cloned() == null ? "TABLE" : "CLONE", create.header().name(), statement, Map.of());
        } else if (command instanceof Ddl.CreateView create) {
            Set<String> modifiers = create.header().modifiers();
            add(
                    modifiers.contains("DYNAMIC")
                            ? "DYNAMIC TABLE"
                            : modifiers.contains("MATERIALIZED") ? "MATERIALIZED VIEW" : "VIEW",
                    create.header().name(),
                    statement,
                    create.layout().options());
        } else if (command instanceof Ddl.CreateStream create) {
            add("STREAM", create.header().name(), statement, Map.of());
        } else if (command instanceof Ddl.CreateFunction create) {
            add(create.kind(), create.header().name(), statement, Map.of());
        } else if (command instanceof Ddl.CreateRoutine create) {
            add(create.kind(), create.header().name(), statement, create.options());
        } else if (command instanceof Ddl.CreatePolicy create) {
            add(create.kind(), create.header().name(), statement, Map.of());
        } else if (command instanceof Ddl.CreateObject create) {
            add(create.kind(), create.header().name(), statement, Map.of());
        } else if (command instanceof Script.Unparsed unread
                && unread.name() != null
                && unread.head().startsWith("CREATE ")) {
            add(unread.head().substring("CREATE ".length()), unread.name(), statement, Map.of());
        } else {
            return false;
        }
        return true;
    }

    private void add(String kind, Name given, Translation.Statement statement, Map<String, Expr> options) {
        if (kind.matches(NO_OBJECT)) {
            return;
        }
        Command command = statement.step().command();
        List<String> name = kind.matches("ROLE|.*INTEGRATION") ? given.parts() : full(given.parts(), schema);
        List<String> home = name.subList(0, name.size() - 1);
        // That nothing calls a task's procedure yet is the gate's business.
        Optional<String> obstacle = Found.firstObstacle(statement.findings().stream()
                .filter(finding -> !finding.message().equals(Translator.TASK_NEEDS_CALLER))
                .toList());
        boolean foreign = command instanceof Ddl.CreateFunction routine
                && !routine.language().equals("SQL")
                && Translation.Status.of(statement.findings()) == Translation.Status.REFUSED;
        Set<List<String>> writes = names(statement.writes().stream(), home);
        if (kind.equals("PIPE")) {
            PIPE_TARGET
                    .matcher(statement.step().text())
                    .results()
                    .forEach(target -> writes.add(full(
                            NamePart.split(target.group(1)).stream()
                                    .map(NamePart::resolved)
                                    .toList(),
                            home)));
        }
        writes.remove(name);
        defined.put(
                name,
                new Found(
                        kind,
                        name,
                        file.name() + ":" + statement.step().at().line(),
                        foreign
                                ? Found.Route.CLOUD_RUN_REWRITE
                                : obstacle.isPresent() ? Found.Route.MANUAL_SQL : Found.Route.AUTOMATIC,
                        obstacle.orElse(
                                kind.matches("TABLE|CLONE")
                                        ? "It is copied and proved."
                                        : kind.equals("TASK")
                                                ? "It translates, to a procedure for its successor to call."
                                                : "It translates."),
                        names(statement.reads().stream(), home),
                        writes,
                        options.getOrDefault("SCHEDULE", options.get("TARGET_LAG")) instanceof Expr.Literal schedule
                                ? schedule.text()
                                : "",
                        statement.step().text()));
    }

    private static Set<List<String>> names(Stream<Name> names, List<String> home) {
        return names.map(name -> full(name.parts(), home)).collect(Collectors.toCollection(HashSet::new));
    }

    private static List<String> full(List<String> parts, List<String> home) {
        return Stream.concat(home.stream().limit(Math.max(0, home.size() + 1 - parts.size())), parts.stream())
                .toList();
    }
}
