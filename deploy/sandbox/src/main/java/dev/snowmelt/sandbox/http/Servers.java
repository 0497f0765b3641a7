package dev.snowmelt.sandbox.http;

import com.google.common.util.concurrent.MoreExecutors;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/** HTTP servers on 127.0.0.1. Calls block, each on a thread of its own. */
public final class Servers implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    /** The compiler recurses over syntax trees, whose depth the parser bounds. */
    private static final long STACK_BYTES = 64L << 20;

    private static final Logger LOG = Logger.getLogger(Servers.class.getName());

    private final Hooks hooks;
    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(2)
            .setUseDaemonThread(true)
            .setBlockedThreadCheckInterval(Duration.ofDays(1).toMillis())
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));
    private final ExecutorService workers = Executors.newCachedThreadPool(this::worker);
    private volatile boolean closing;

    public Servers(Hooks hooks) {
        this.hooks = hooks;
    }

    public Vertx vertx() {
        return vertx;
    }

    public ExecutorService workers() {
        return workers;
    }

    /** @param port 0 for any free one */
    public int listen(int port, Handler<HttpServerRequest> handler) throws IOException {
        try {
            return vertx.createHttpServer(new HttpServerOptions()
                            .setDecompressionSupported(true)
                            .setHandle100ContinueAutomatically(true)
                            .setMaxInitialLineLength(65_536))
                    .requestHandler(handler)
                    .listen(port, HOST)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (CompletionException e) {
            throw new IOException("Port " + port + " is in use.", e);
        }
    }

    public Handler<HttpServerRequest> blocking(String service, Function<Call, Reply> api) {
        return request -> request.body().onSuccess(body -> {
            Call call = call(request, body);
            workers.execute(() -> {
                Reply reply = answer(service, call, api);
                request.response().setStatusCode(reply.status()).headers().addAll(reply.headers());
                request.response().end(Buffer.buffer(reply.body()));
            });
        });
    }

    private Reply answer(String service, Call call, Function<Call, Reply> api) {
        try {
            // The sandbox takes any credentials, so a page in the user's browser must not reach it.
            if (call.headers().containsKey("origin")
                    || !call.headers().getOrDefault("host", HOST).matches("(127\\.0\\.0\\.1|localhost)(:\\d+)?")) {
                throw new Refused(403, "forbidden", "The sandbox answers only programs on this machine.");
            }
            hooks.count(service + " calls", 1);
            hooks.watcher().called(service, call);
            return hooks.tap().around(service, call, () -> api.apply(call));
        } catch (Refused refused) {
            return refused.reply();
        } catch (RuntimeException e) {
            LOG.log(
                    workers.isShutdown() ? Level.FINE : Level.WARNING,
                    "The sandbox failed on " + call.method() + " " + call.path(),
                    e);
            return new Refused(500, "internalError", e.toString()).reply();
        }
    }

    private Thread worker(Runnable task) {
        Thread thread = new Thread(null, task, "sandbox", STACK_BYTES);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler(
                (failed, fault) -> LOG.log(closing ? Level.FINE : Level.WARNING, "A sandbox thread failed.", fault));
        return thread;
    }

    private static Call call(HttpServerRequest request, Buffer body) {
        Map<String, String> query = new HashMap<>();
        Map<String, String> headers = new HashMap<>();
        request.params(true).forEach(pair -> query.put(pair.getKey(), pair.getValue()));
        request.headers().forEach(pair -> headers.put(pair.getKey().toLowerCase(Locale.ROOT), pair.getValue()));
        return new Call(request.method().name(), request.path(), query, headers, body.getBytes());
    }

    @Override
    public void close() {
        closing = true;
        vertx.close().toCompletionStage().toCompletableFuture().join();
        workers.shutdownNow();
        MoreExecutors.shutdownAndAwaitTermination(workers, Duration.ofSeconds(10));
    }
}
