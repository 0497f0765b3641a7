package dev.snowmelt.model.state;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The entries of an intake's series. Those about files are about the round's first group. */
public sealed interface ArrivalEntry extends Entry<Arrivals> {
    record IntakeStarted(String run) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            return state.started(run);
        }
    }

    record FilesTaken(List<List<String>> groups) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            return state.round(groups, stamp);
        }
    }

    record FilesApplied(String job, long rows) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            return state.counting(state.groups().get(0).size(), rows).replacingFirst(List.of(), stamp);
        }
    }

    /** A job does not say which of its files is bad, so each half is tried on its own. */
    record FilesSplit() implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            List<String> group = state.groups().get(0);
            return state.replacingFirst(Lists.partition(group, (group.size() + 1) / 2), stamp);
        }
    }

    /** @param ofGroup these were the group; else they never got so far */
    record FilesSetAside(List<Arrivals.Rejected> files, boolean ofGroup) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            Map<String, Arrivals.Rejected> aside = new LinkedHashMap<>(state.aside());
            files.forEach(file -> aside.put(file.id(), file));
            return (ofGroup ? state.replacingFirst(List.of(), stamp) : state).holding(aside, state.replaying());
        }
    }

    /** @param ended the attempt's jobs are known to have failed, so the next gets new ids */
    record IntakeTroubled(String message, boolean ended) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            return state.failed(message, ended ? stamp.number() : state.attempt(), stamp.at());
        }
    }

    /** A person wants these tried again, or has given them up. */
    record FilesReleased(List<String> ids, boolean discarded) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            Map<String, Arrivals.Rejected> aside = new LinkedHashMap<>(state.aside());
            List<Arrivals.Rejected> released = ids.stream()
                    .map(aside::remove)
                    .filter(file -> file != null && !discarded)
                    .toList();
            return state.holding(
                    aside,
                    Stream.concat(state.replaying().stream(), released.stream()).toList());
        }
    }

    record FilesRetaken(List<String> ids) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            Set<String> done = Set.copyOf(ids);
            return state.holding(
                            state.aside(),
                            state.replaying().stream()
                                    .filter(file -> !done.contains(file.id()))
                                    .toList())
                    .hurried();
        }
    }

    record PrefixSwept(Instant upTo) implements ArrivalEntry {
        @Override
        public Arrivals applyTo(Arrivals state, Stamp stamp) {
            return state.swept(upTo);
        }
    }
}
