package dev.snowmelt.operator.console;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Resources;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.model.Refusal;
import dev.snowmelt.operator.Exit;
import dev.snowmelt.operator.host.Deployment;
import dev.snowmelt.runtime.Context;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Serves the page and its data. It shows names and counts, and never a row's value. */
public final class ConsoleServer implements AutoCloseable {
    private static final Map<String, String> FILES = Map.of(
            "index.html",
            "text/html",
            "console.css",
            "text/css",
            "console.js",
            "text/javascript",
            "views.js",
            "text/javascript",
            "drawing.js",
            "text/javascript");

    private final HttpServer server;
    private final ExecutorService workers = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private final Map<String, Function<String, Object>> data;

    /** @param port 0 for any free one */
    public ConsoleServer(Deployment deployment, int port) throws IOException {
        Context context = deployment.context("operator");
        Board board = new Board(context, workers);
        Waves waves = new Waves(context, deployment.sources());
        Costs costs = new Costs(deployment);
        data = Map.of(
                "overview", none -> board.overview(),
                "table", name -> TableDetail.read(context, name),
                "timeline", waves::timeline,
                "checklist", waves::checklist,
                "costs", none -> costs.read());
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (BindException | IllegalArgumentException e) {
            throw new Exit.Stop(
                    Exit.WRONG_CALL, "Port " + port + " cannot be used. Give another with --port, or leave that out.");
        }
        server.setExecutor(workers);
        server.createContext("/", this::answer);
        server.start();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String file = path.equals("/") ? "index.html" : path.substring(1);
            Function<String, Object> reader = data.get(path.replaceFirst("^/api/", ""));
            Headers headers = exchange.getRequestHeaders();
            // Another site's name can be made to resolve to this machine, and its pages must not make us ask a
            // warehouse.
            if (!String.valueOf(headers.getFirst("Host")).matches("(127\\.0\\.0\\.1|localhost):\\d+")
                    || (reader != null
                            && String.valueOf(headers.getFirst("Sec-Fetch-Site"))
                                    .endsWith("-site"))) {
                fail(exchange, 403, "Open the console at " + url() + ".");
            } else if (!exchange.getRequestMethod().equals("GET")) {
                fail(exchange, 405, "The console is read-only. Use the command line.");
            } else if (FILES.containsKey(file)) {
                send(
                        exchange,
                        200,
                        FILES.get(file),
                        Resources.toByteArray(Resources.getResource(ConsoleServer.class, file)));
            } else if (reader == null) {
                fail(exchange, 404, "There is no such page. Open " + url() + ".");
            } else {
                read(exchange, reader);
            }
        }
    }

    private static void read(HttpExchange exchange, Function<String, Object> reader) throws IOException {
        try {
            send(
                    exchange,
                    200,
                    "application/json",
                    Json.bytes(reader.apply(
                            requireNonNullElse(exchange.getRequestURI().getQuery(), ""))));
        } catch (RuntimeException e) {
            RuntimeException fault =
                    e instanceof UncheckedExecutionException && e.getCause() instanceof RuntimeException cause
                            ? cause
                            : e;
            fail(exchange, fault instanceof Refusal ? 404 : 502, Exit.explain(fault));
        }
    }

    private static void fail(HttpExchange exchange, int status, String message) throws IOException {
        send(exchange, status, "application/json", Json.bytes(Map.of("error", message)));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        Map.of(
                        "Content-Type", type + "; charset=utf-8",
                        "Content-Security-Policy",
                                "default-src 'self'; img-src data:; frame-ancestors 'none'; require-trusted-types-for 'script'",
                        "X-Content-Type-Options", "nosniff",
                        "Cache-Control", "no-store")
                .forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        workers.shutdownNow();
    }
}
