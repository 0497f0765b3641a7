package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.coordinator.Coordinator;
import dev.snowmelt.eventlog.Journal;
import dev.snowmelt.model.ports.Bucket;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.model.ports.Publisher;
import dev.snowmelt.model.ports.SecretVersions;
import dev.snowmelt.model.ports.Sources;
import dev.snowmelt.model.ports.Target;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.runtime.Context;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A coordinator on the real clients, which dies or stalls at the first effect that none before it has been struck at.
 * From then on every one of its calls fails, or waits, as those of a dead or a paused process would.
 */
final class Victim {
    private static final Set<String> EFFECTS = Set.of(
            "write",
            "change",
            "raiseFence",
            "lowerFences",
            "hand",
            "takeBack",
            "spend",
            "createDataset",
            "send",
            "add",
            "publish");
    private static final Pattern ENTRY_TYPE = Pattern.compile("\"(?:type|warehouse)\":\"([\\w-]+)\"");

    enum Blow {
        KILL_BEFORE,
        KILL_AFTER,
        STALL_BEFORE,
        STALL_AFTER
    }

    /**
     * What all victims of one test share.
     *
     * @param isNew is told each effect, and says whether to strike at it
     * @param invariant is checked after each effect, while no other is under way
     */
    record Plot(Blow blow, Predicate<String> isNew, Runnable invariant) {}

    final CompletableFuture<String> struck = new CompletableFuture<>();
    final CompletableFuture<Boolean> woken = new CompletableFuture<>();
    final Coordinator coordinator;
    private final Plot plot;

    Victim(Deployment deployment, Sources sources, Plot plot) {
        this.plot = plot;
        Context real = deployment.context("victim");
        Function<String, Bucket> buckets =
                name -> watch(Bucket.class, real.buckets().apply(name));
        Journal journal = new Journal(
                buckets.apply(real.migration().buckets().log()),
                real.migration().name(),
                "victim",
                real.clock());
        coordinator = new Coordinator(
                new Context(
                        real.settings(),
                        journal,
                        buckets,
                        real.files(),
                        watch(Target.class, real.target()),
                        watch(Publisher.class, real.publisher()),
                        real.clock()),
                watch(Sources.class, sources),
                watch(Courier.class, deployment.courier()),
                watch(SecretVersions.class, deployment.secrets()));
    }

    private <T> T watch(Class<T> port, Object real) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(), new Class<?>[] {port}, (proxy, method, arguments) -> {
                    Object result = EFFECTS.contains(method.getName())
                            ? effect(real, method, arguments)
                            : call(real, method, arguments);
                    Class<?> type = method.getReturnType();
                    return type.isInterface() && type.getPackage().equals(port.getPackage())
                            ? watch(type, result)
                            : result;
                }));
    }

    private Object effect(Object real, Method method, Object[] arguments) throws Throwable {
        String what = method.getName() + Stream.of(arguments).map(Victim::gist).collect(joining(" ", "(", ")"));
        boolean before = plot.blow().name().endsWith("BEFORE");
        strikeIf(before, what);
        Object result;
        synchronized (plot) {
            result = invoke(real, method, arguments);
            plot.invariant().run();
        }
        strikeIf(!before, what);
        return result;
    }

    private Object call(Object real, Method method, Object[] arguments) throws Throwable {
        strikeIf(false, "");
        return invoke(real, method, arguments);
    }

    private void strikeIf(boolean now, String what) {
        synchronized (this) {
            if (now && !struck.isDone() && plot.isNew().test(what)) {
                struck.complete(what);
            }
        }
        if (struck.isDone() && plot.blow().name().startsWith("KILL")) {
            throw new AssertionError("killed");
        }
        if (struck.isDone()) {
            woken.join();
        }
    }

    private static Object invoke(Object real, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** The same for each repeat of an effect. */
    private static String gist(Object argument) {
        if (argument instanceof byte[] json) {
            return ENTRY_TYPE
                    .matcher(new String(json, UTF_8))
                    .results()
                    .map(found -> found.group(1))
                    .findFirst()
                    .orElse("");
        } else if (argument instanceof Event event) {
            return event.data() instanceof Payload.CutoverChanged changed
                    ? changed.phase().label()
                    : event.type().label();
        } else if (argument instanceof Courier.Message message) {
            return message.id();
        }
        return argument instanceof Predicate
                ? ""
                : argument.toString()
                        .replaceAll("(?<=_)[0-9a-f]{16}$", "own")
                        .replaceAll("[0-9a-f]{16}|\\d++(?!$)", "");
    }
}
