package dev.snowmelt.operator.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.html.HtmlEscapers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.snowmelt.runtime.Context;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;

/** {@code status} as a page that refreshes itself: read-only, and on loopback. */
public final class StatusPage implements AutoCloseable {
    private final Context context;
    private final HttpServer server;

    public StatusPage(Context context) throws IOException {
        this.context = context;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            // Another site's name can be made to resolve to this machine.
            if (!String.valueOf(exchange.getRequestHeaders().getFirst("Host"))
                    .matches("(127\\.0\\.0\\.1|localhost):\\d+")) {
                exchange.sendResponseHeaders(403, -1);
                return;
            }
            byte[] page = html(StatusReport.read(context)).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
            exchange.getResponseHeaders()
                    .set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
        }
    }

    private static String html(StatusReport report) {
        List<List<String>> rows = TableReport.cells(report.tables());
        return """
                <!doctype html>
                <html lang="en">
                <meta http-equiv="refresh" content="5">
                <title>Snowmelt: %1$s</title>
                <style>body { font: 15px system-ui; margin: 2em } th, td { text-align: left; padding: .2em 1.5em .2em 0 }</style>
                <h1>%1$s</h1>
                <p>%2$s</p>
                <table>%3$s%4$s</table>
                %5$s
                """.formatted(
                        escape(report.migration()),
                        escape(report.started() ? report.sentences().collect(joining(" ")) : "Not started."),
                        row("th", rows.get(0)),
                        rows.stream().skip(1).map(cells -> row("td", cells)).collect(joining()),
                        report.tables().stream()
                                .flatMap(TableReport::notes)
                                .map(note -> "<p>" + escape(note) + "</p>")
                                .collect(joining()));
    }

    private static String row(String tag, List<String> cells) {
        return cells.stream()
                .map(cell -> "<" + tag + ">" + escape(cell) + "</" + tag + ">")
                .collect(joining("", "<tr>", "</tr>\n"));
    }

    private static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
