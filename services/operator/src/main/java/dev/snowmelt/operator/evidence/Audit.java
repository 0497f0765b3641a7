package dev.snowmelt.operator.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Collections2;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.TableName;
import dev.snowmelt.contracts.config.Wave;
import dev.snowmelt.eventlog.DamagedLog;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.eventlog.Stored;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.state.Cutover;
import dev.snowmelt.model.state.CutoverEntry;
import dev.snowmelt.model.state.MigrationEntry;
import dev.snowmelt.model.state.MigrationState;
import dev.snowmelt.model.state.Order;
import dev.snowmelt.model.state.Proof;
import dev.snowmelt.model.state.TableState;
import dev.snowmelt.operator.host.Deployment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log from its first entries, and trusts no cache. A chain cannot show that its end was cut off, so each
 * series is also held against what the others say of it. Anything amiss is a {@link DamagedLog}.
 */
final class Audit {
    private static final String MIGRATION = "migration";

    /** A command was served while the log was being read, so what has been read does not fit together. */
    static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final BiConsumer<String, byte[]> reader;
    private final Map<String, CutoverEntry.Anchor> heads = new ConcurrentSkipListMap<>();
    private final Set<TableName> names = new TreeSet<>();
    private final Multimap<TableName, CutoverEntry.Anchor> anchors = HashMultimap.create();
    private final Map<String, Map<TableName, CutoverEntry.Anchor>> lastVerified = new HashMap<>();
    private final List<Summary.Step> steps = new ArrayList<>();
    private final List<Summary.Signature> approvals = new ArrayList<>();
    private final Head<MigrationState> head;
    private final Summary summary;

    /** @param reader is shown every object, from several threads */
    Audit(String migration, Journal journal, BiConsumer<String, byte[]> reader) {
        this.reader = reader;
        head = replay(MIGRATION, journal.migration(), this::note);
        replay("reports", journal.reports(), (bytes, at) -> {});
        List<Summary.Proved> tables = Parallel.map(names, Deployment.READ_WIDTH, name -> table(journal, name));
        summary = new Summary(
                migration,
                heads.values().stream().mapToLong(CutoverEntry.Anchor::number).sum(),
                new TreeMap<>(Maps.transformValues(head.state().waves(), Cutover::label)),
                steps,
                approvals,
                tables);
    }

    Summary summary() {
        return summary;
    }

    /** Each series' last entry. */
    Map<String, CutoverEntry.Anchor> heads() {
        return heads;
    }

    /** Something outside the migration's series names one of its entries. */
    static void requireEntry(Journal journal, long number, String witness) {
        if (journal.migration().read().number() < number) {
            throw new DamagedLog(witness + " names entry " + number
                    + " of the migration's series, which is missing: its end was cut off.");
        }
    }

    private void note(byte[] bytes, Head<MigrationState> at) {
        names.addAll(at.state().tables().keySet());
        names.addAll(at.state().checks().keySet());
        Stored stored = Json.read(bytes, Stored.class);
        MigrationEntry entry = Journal.migrationEntry(stored);
        if (entry instanceof MigrationEntry.CommandAccepted command
                && command.action().isCutover()) {
            Order order = requireNonNullElse(command.order(), Order.PLAIN);
            steps.add(new Summary.Step(
                    stored.number(),
                    stored.at(),
                    order.wave(),
                    "command " + command.action().typed() + (order.consumer() == null ? "" : " " + order.consumer()),
                    order.overrides()));
            order.approvals().stream()
                    .filter(any -> command.action().needsApproval())
                    .forEach(signed -> approved(stored.number(), signed));
        } else if (entry instanceof CutoverEntry step && !(entry instanceof CutoverEntry.PhasesAnnounced)) {
            String wave = requireNonNullElse(step.wave(), Wave.DEFAULT);
            steps.add(new Summary.Step(
                    stored.number(),
                    stored.at(),
                    wave,
                    stored.type() + (at.state().wave(wave).isRehearsing() ? " (rehearsal)" : ""),
                    Map.of()));
            if (step instanceof CutoverEntry.Verified verified && verified.anchors() != null) {
                verified.anchors().forEach(anchors::put);
                lastVerified.put(wave, verified.anchors());
            }
        }
    }

    private void approved(long entry, Order.Signed signed) {
        if (!signed.approval().isSignedBy(signed.publicKey())) {
            throw new DamagedLog("An approval in entry " + entry + " does not have its approver's signature.");
        }
        approvals.add(new Summary.Signature(
                entry, signed.approver(), signed.publicKey(), signed.approval().read()));
    }

    private Summary.Proved table(Journal journal, TableName name) {
        String wave = lastVerified.keySet().stream()
                .filter(each -> head.state().wave(each).phase().isHandedOver()
                        && requireNonNull(lastVerified.get(each)).containsKey(name))
                .findFirst()
                .orElse(null);
        CutoverEntry.Anchor restedOn =
                wave == null ? null : requireNonNull(lastVerified.get(wave)).get(name);
        Set<CutoverEntry.Anchor> unmet =
                new HashSet<>(Collections2.filter(anchors.get(name), anchor -> anchor.number() > 0));
        AtomicReference<@Nullable TableState> then = new AtomicReference<>();
        TableState last = replay(name.toString(), journal.table(name), (bytes, at) -> {
                    CutoverEntry.Anchor here = new CutoverEntry.Anchor(at.number(), at.hash());
                    unmet.remove(here);
                    if (here.equals(restedOn)) {
                        then.set(at.state());
                    }
                })
                .state();
        if (!unmet.isEmpty()) {
            throw new DamagedLog("A cutover rests on entry "
                    + unmet.iterator().next().number() + " of " + name + ", which was changed or cut off.");
        }
        long request =
                Math.max(last.proof().served(), last.capture().served().wants().sync());
        if (request > head.number()) {
            requireEntry(journal, request, "The series of " + name);
            throw new Overtaken();
        }
        Proof proof = requireNonNullElse(then.get(), last).proof();
        return new Summary.Proved(name, wave, proof.lastAt(), proof.last());
    }

    private <S> Head<S> replay(String series, Series<S, ?> log, BiConsumer<byte[], Head<S>> visitor) {
        Head<S> last = log.replay((name, bytes, at) -> {
            reader.accept(name, bytes);
            visitor.accept(bytes, at);
        });
        heads.put(series, new CutoverEntry.Anchor(last.number(), last.hash()));
        return last;
    }
}
