package dev.snowmelt.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one task for each item, a bounded number at a time. */
public final class Parallel {
    private Parallel() {}

    /** Results are in the items' order. If a task fails, the others still end before its fault is thrown. */
    public static <T, R> List<R> map(Collection<T> items, int width, Function<T, R> task) {
        if (items.size() <= 1) {
            return items.stream().map(task).toList();
        }
        ExecutorService pool = Executors.newFixedThreadPool(Math.min(width, items.size()));
        try {
            List<R> results = new ArrayList<>();
            for (Future<R> result : pool.invokeAll(items.stream()
                    .<Callable<R>>map(item -> () -> task.apply(item))
                    .toList())) {
                results.add(result.get());
            }
            return results;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
        } finally {
            pool.shutdownNow();
        }
    }

    /** Runs two tasks side by side. */
    public static <A, B, R> R both(Supplier<A> first, Supplier<B> second, BiFunction<A, B, R> combine) {
        AtomicReference<@Nullable A> one = new AtomicReference<>();
        AtomicReference<@Nullable B> other = new AtomicReference<>();
        each(List.<Runnable>of(() -> one.set(first.get()), () -> other.set(second.get())), 2, Runnable::run);
        return combine.apply(requireNonNull(one.get()), requireNonNull(other.get()));
    }

    public static <T> void each(Collection<T> items, int width, Consumer<T> task) {
        var unused = map(items, width, item -> {
            task.accept(item);
            return item;
        });
    }

    public static <T, R> Map<T, R> toMap(Collection<T> items, int width, Function<T, R> task) {
        Map<T, R> results = new LinkedHashMap<>();
        map(items, width, item -> Map.entry(item, task.apply(item)))
                .forEach(e -> results.put(e.getKey(), e.getValue()));
        return results;
    }
}
