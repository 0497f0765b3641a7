package dev.snowmelt.coordinator;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Intake;
import dev.snowmelt.model.cutover.ChecklistLine;
import dev.snowmelt.model.cutover.ChecklistLine.Item;
import dev.snowmelt.model.cutover.ChecklistLine.Outcome;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.plan.SourceTable;
import dev.snowmelt.model.ports.SourceAccess;
import dev.snowmelt.model.state.Custody;
import dev.snowmelt.model.state.TableState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What must hold before a freeze.
 *
 * @param moved once the cutover has caught up, the tables that have changed since; null before that
 */
record Checklist(Scene scene, Survey survey, @Nullable List<TableName> moved) {
    /** Grants are read last, so that what a thaw restores is as fresh as it can be. */
    List<ChecklistLine> all() {
        return Stream.of(
                        lag(),
                        proof(),
                        refusals(true),
                        checks(),
                        targetWriters(),
                        policies(),
                        dependents(),
                        estimate(),
                        smokeTests(),
                        privileges(true),
                        writers())
                .sorted(Comparator.comparing(ChecklistLine::item))
                .toList();
    }

    /** What the log and a few calls can tell. */
    List<ChecklistLine> quick() {
        return List.of(lag(), proof(), refusals(false), checks(), privileges(false));
    }

    static List<ChecklistLine> overriding(List<ChecklistLine> lines, Map<String, String> overrides) {
        return lines.stream()
                .map(line -> line.overriddenBy(overrides.get(line.item().label())))
                .toList();
    }

    /** A rehearsal harms nobody, so only what could never be passed over stops it. */
    static Optional<String> obstacle(List<ChecklistLine> lines, boolean rehearsal) {
        return Optional.of(lines.stream()
                        .filter(line -> line.outcome() == Outcome.FAILED
                                && !(rehearsal && line.item().isOverridable()))
                        .map(ChecklistLine::sentence)
                        .collect(joining("\n")))
                .filter(text -> !text.isEmpty());
    }

    static String notEqual(List<TableName> tables) {
        return "These tables are not proved equal: " + Words.list(tables)
                + ". Run `snowmelt reconcile`, and `snowmelt repair --execute` where they differ.";
    }

    private ChecklistLine lag() {
        Map<TableName, Duration> lags = Maps.transformValues(survey.tables(), table -> table.lag(scene.now()));
        Duration limit = scene.wave().limits().maxLag();
        return ChecklistLine.unless(
                Item.LAG,
                Scene.having(lags, lag -> lag.compareTo(limit) > 0),
                "More than " + Words.duration(limit) + " behind: ",
                "Run `snowmelt sync`.",
                "The longest lag is " + Words.duration(Collections.max(lags.values())) + ".");
    }

    /** A table that changes while no stream can follow it is proved only once it stands still. */
    private ChecklistLine proof() {
        List<TableName> failed = Scene.havingNamed(
                survey.tables(),
                (name, table) -> table.refused() == null
                        && (differs(table) || (moved != null && !FinalDelta.passes(table) && !moved.contains(name))));
        if (!failed.isEmpty()) {
            return ChecklistLine.failed(Item.PROOF, notEqual(failed), null);
        }
        Map<TableName, Optional<Instant>> fullScans = Maps.toMap(survey.tables().keySet(), this::recentFullMatch);
        List<TableName> stale = Scene.having(fullScans, Optional::isEmpty);
        return stale.isEmpty()
                ? ChecklistLine.ok(
                        Item.PROOF,
                        "Every table matches. The oldest full scan is from "
                                + Collections.min(Collections2.transform(fullScans.values(), Optional::orElseThrow))
                                        .truncatedTo(ChronoUnit.SECONDS)
                                + ".")
                : ChecklistLine.pending(
                        Item.PROOF,
                        "No recent full match: " + Words.list(stale) + ".",
                        "The cutover scans them. `snowmelt reconcile` does it now.");
    }

    private Optional<Instant> recentFullMatch(TableName name) {
        Duration fullEvery = scene.context().migration().options(name).proof().fullEvery();
        return Optional.ofNullable(survey.tables().get(name))
                .map(TableState::custody)
                .map(Custody::proved)
                .map(Custody.Match::fullAt)
                .filter(at -> at.plus(fullEvery).isAfter(scene.now()));
    }

    private static boolean differs(TableState table) {
        return table.proof().last() != null && table.proof().last().verdict() == Verdict.DIFFERS;
    }

    private ChecklistLine refusals(boolean thorough) {
        List<TableName> refused = Scene.having(survey.tables(), table -> table.refused() != null);
        if (!refused.isEmpty()) {
            return ChecklistLine.failed(
                    Item.REFUSALS,
                    "These tables are refused: " + Words.list(refused) + ".",
                    "`snowmelt status` has the remedies.");
        }
        List<String> stuck = scene.context().migration().intakes().stream()
                .filter(intake -> intake.wave().equals(scene.name())
                        && scene.context()
                                .journal()
                                .intake(intake.name())
                                .read()
                                .state()
                                .isStuck())
                .map(Intake::name)
                .toList();
        if (!stuck.isEmpty()) {
            return ChecklistLine.failed(
                    Item.REFUSALS,
                    "These intakes have files that are not loaded: " + Words.list(stuck) + ".",
                    "`snowmelt replay` lists them, with the remedies.");
        }
        List<TableName> strays = scene.strays();
        if (!strays.isEmpty()) {
            return ChecklistLine.failed(
                    Item.REFUSALS,
                    "These tables are not copied yet: " + Words.list(strays) + ".",
                    "Run `snowmelt sync`.");
        }
        return ChecklistLine.unless(
                Item.REFUSALS,
                thorough ? survey.target().impossibleViews() : List.of(),
                "These serving views would replace a table or each other: ",
                "Choose another `serving_dataset`, with {schema} in it.",
                "None of " + Words.count(survey.tables().size(), "table") + " is refused.");
    }

    private ChecklistLine checks() {
        Map<TableName, TableState> checks = scene.states(scene.wave().checks());
        return results(
                Item.CHECKS,
                checks,
                check -> moved == null ? differs(check) : !FinalDelta.passes(check),
                "before the freeze");
    }

    /** While the source takes writes the two results may differ. A query that cannot run must show now, though. */
    private ChecklistLine smokeTests() {
        return results(
                Item.SMOKE_TESTS,
                scene.states(scene.wave().smokeTestNames()),
                test -> moved != null
                        && !FinalDelta.passes(test)
                        && (moved.isEmpty()
                                || test.proof().last() == null
                                || test.proof().last().basis() == null),
                "before and inside the freeze");
    }

    private static ChecklistLine results(
            Item item, Map<TableName, TableState> checks, Predicate<TableState> fails, String when) {
        List<String> failed =
                Scene.having(checks, fails).stream().map(TableName::table).toList();
        List<String> open = Scene.having(checks, check -> !FinalDelta.passes(check)).stream()
                .map(TableName::table)
                .toList();
        return failed.isEmpty() && !open.isEmpty()
                ? ChecklistLine.pending(
                        item, "Not passed yet: " + Words.list(open) + ".", "The cutover runs them " + when + ".")
                : ChecklistLine.unless(
                        item,
                        failed,
                        "These fail: ",
                        "`snowmelt reconcile NAME --show` shows how, and runs one again.",
                        checks.isEmpty()
                                ? "The wave has none."
                                : checks.size() + " passed when last run. The cutover runs them " + when + ".");
    }

    private ChecklistLine privileges(boolean thorough) {
        SourceAccess access = scene.source().access();
        Set<List<String>> schemas = survey.tables().keySet().stream()
                .map(table -> List.of(table.database(), table.schema()))
                .collect(Collectors.toSet());
        List<String> missing = access.missingRights(
                scene.context().migration(),
                (database, schema) -> schemas.contains(List.of(database, schema)),
                thorough ? survey.source().feeders() : List.of());
        if (!missing.isEmpty()) {
            return ChecklistLine.failed(
                    Item.PRIVILEGES,
                    "The source could not be frozen and thawed.",
                    "Have an administrator run: " + String.join(" ", missing));
        }
        if (!scene.settings().waiveOpenTransactions() && !access.seesAllTransactions()) {
            return ChecklistLine.failed(
                    Item.PRIVILEGES,
                    "A transaction that is open at the freeze could commit after the repoint, and only ACCOUNTADMIN can see them all.",
                    "Grant that role to our user for the cutover and set `transactions_role: ACCOUNTADMIN` on the connection; or stop every"
                            + " writer yourself and set `waive_open_transactions: true` under `cutover`.");
        }
        return ChecklistLine.unless(
                Item.PRIVILEGES,
                thorough
                        ? Scene.having(
                                survey.grants(),
                                grants -> grants.owner()
                                        .name()
                                        .equals(scene.settings().freezeRole()))
                        : List.of(),
                "The freeze role already owns these tables, so their real grants are not known: ",
                "Give them back to their owners.",
                "Our role can freeze and thaw, and nobody has "
                        + scene.settings().freezeRole() + ".");
    }

    private ChecklistLine writers() {
        List<Feeder> feeders = survey.source().feeders();
        List<String> unstopped = Stream.of(
                        Scene.having(
                                        survey.grants(),
                                        access -> access.grants().stream()
                                                .anyMatch(grant -> grant.isWrite() && grant.inherited()))
                                .stream()
                                .map(table -> "an inherited grant on " + table),
                        Scene.having(
                                        survey.tables(),
                                        table -> EnumSet.of(
                                                        SourceTable.Kind.OTHER,
                                                        SourceTable.Kind.EXTERNAL_TABLE,
                                                        SourceTable.Kind.VIEW)
                                                .contains(Survey.kindOf(table)))
                                .stream()
                                .map(table -> "whatever feeds " + table),
                        survey.source().opaqueTasks().stream()
                                .map(task -> task + ", whose text does not show what it writes"))
                .flatMap(each -> each)
                .toList();
        long grants = survey.grants().values().stream()
                .mapToLong(access -> access.writes().size())
                .sum();
        return ChecklistLine.unless(
                Item.WRITERS,
                unstopped,
                "The freeze would not stop ",
                "List a task under `suspend` or `ignore`. Stop any other writer yourself, and override this line.",
                "The freeze takes " + Words.count(survey.grants().size(), "table") + " from their owners and "
                        + Words.count(grants, "write grant")
                        + (feeders.isEmpty() ? "." : ", and stops " + Words.list(feeders) + "."));
    }

    private ChecklistLine targetWriters() {
        return survey.target().writers(null);
    }

    private ChecklistLine policies() {
        List<TableName> guarded = Scene.having(
                survey.tables(),
                table -> table.capture().baseline() != null
                        && !table.capture().baseline().inspection().guards().isEmpty());
        return ChecklistLine.unless(
                Item.POLICIES,
                scene.where(guarded, table -> !survey.target().isGuarded(table)),
                "These may have a masking or row access policy in Snowflake, and have neither in BigQuery: ",
                "Give their targets policy tags or row access policies before anyone reads them.",
                guarded.isEmpty()
                        ? "No source table has a policy."
                        : "These have a policy on both sides; compare their rules yourself: " + Words.list(guarded)
                                + ".");
    }

    private ChecklistLine dependents() {
        return ChecklistLine.unless(
                Item.DEPENDENTS,
                survey.source().dependents(),
                "These are outside the wave, and would go stale: ",
                "Add them to the wave; or rebuild them in BigQuery, and list them under `ignore`.",
                "No view, task or dynamic table outside the wave names one of its tables.");
    }

    private ChecklistLine estimate() {
        Estimate estimate = Estimate.of(scene, survey.tables(), survey.repoint());
        Duration deadline = scene.wave().limits().deadline();
        String evidence = estimate.sentence() + " The deadline is " + Words.duration(deadline) + ".";
        return estimate.length().compareTo(deadline) <= 0
                ? ChecklistLine.ok(Item.ESTIMATE, evidence)
                : ChecklistLine.failed(
                        Item.ESTIMATE,
                        evidence,
                        "Run `snowmelt cutover rehearse`, raise `deadline`, or split the wave.");
    }
}
