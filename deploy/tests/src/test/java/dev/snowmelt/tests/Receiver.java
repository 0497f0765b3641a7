package dev.snowmelt.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.snowmelt.contracts.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A webhook's receiver on loopback. It takes only what is signed as the Standard Webhooks specification says. */
final class Receiver implements AutoCloseable {
    private static final String SECRET = "a shared secret";

    final List<JsonNode> bodies = new CopyOnWriteArrayList<>();
    volatile int status = 200;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    Receiver(Path folder) throws IOException {
        server.createContext("/room-token", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            int answer = isSigned(exchange.getRequestHeaders(), body) ? status : 401;
            if (answer == 200) {
                bodies.add(Json.read(body, JsonNode.class));
            }
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        server.start();
        Files.writeString(
                folder.resolve("hook-url"),
                "http://127.0.0.1:" + server.getAddress().getPort() + "/room-token\n");
        Files.writeString(
                folder.resolve("hook-secret"), "whsec_" + Base64.getEncoder().encodeToString(SECRET.getBytes(UTF_8)));
    }

    /** For the migration file. */
    String settings() {
        return "{url: 'file:hook-url', secret: 'file:hook-secret'}";
    }

    private static boolean isSigned(Headers headers, byte[] body) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
            mac.update((headers.getFirst("webhook-id") + "." + headers.getFirst("webhook-timestamp") + ".")
                    .getBytes(UTF_8));
            return ("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)))
                    .equals(headers.getFirst("webhook-signature"));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
