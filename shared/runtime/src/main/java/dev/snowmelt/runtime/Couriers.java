package dev.snowmelt.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.protobuf.Message;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.config.Channel;
import dev.snowmelt.contracts.config.InvalidMigrationFile;
import dev.snowmelt.contracts.config.SecretRef;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.ports.Courier;
import jakarta.mail.Message.RecipientType;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;

/** E-mail and webhooks. Nothing leaves this machine without TLS. */
public final class Couriers implements Courier {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** Marks a secret that is given in base64, as the Standard Webhooks specification has it. */
    private static final String ENCODED_SECRET = "whsec_";

    private final Function<SecretRef, String> secrets;
    private final Clock clock;
    private final Supplier<HttpClient> http = Suppliers.memoize(() -> HttpClient.newBuilder()
            .connectTimeout(TIMEOUT)
            .version(HttpClient.Version.HTTP_1_1)
            .build());

    public Couriers(Function<SecretRef, String> secrets, Clock clock) {
        this.secrets = secrets.andThen(String::strip);
        this.clock = clock;
    }

    @Override
    public void send(Channel channel, Message message) {
        try {
            if (channel instanceof Channel.Email email) {
                mail(email, message);
            } else {
                post((Channel.Webhook) channel, message);
            }
        } catch (InvalidMigrationFile e) {
            throw new Fault(Fault.Kind.DENIED, requireNonNull(e.getMessage()));
        }
    }

    private void mail(Channel.Email email, Message message) {
        URI server = email.server();
        boolean implicitTls = server.getScheme().equals("smtps");
        Properties settings = new Properties();
        Map.of(
                        "host",
                        server.getHost(),
                        "port",
                        server.getPort() >= 0 ? server.getPort() : implicitTls ? 465 : 587,
                        "ssl.enable",
                        implicitTls,
                        "starttls.enable",
                        !implicitTls && !isLocal(server),
                        "starttls.required",
                        !implicitTls && !isLocal(server),
                        "ssl.checkserveridentity",
                        true,
                        "connectiontimeout",
                        TIMEOUT.toMillis(),
                        "timeout",
                        TIMEOUT.toMillis(),
                        // Else the client looks up this machine's name, and tells it to the server.
                        "localhost",
                        "snowmelt.invalid")
                .forEach((name, value) -> settings.put("mail.smtp." + name, value.toString()));
        settings.put("mail.from", email.from());
        try {
            MimeMessage mail = new MimeMessage(Session.getInstance(settings));
            mail.setFrom(email.from());
            mail.setRecipients(RecipientType.TO, String.join(",", email.to()));
            mail.setSubject(message.subject(), "UTF-8");
            mail.setContent(
                    new MimeMultipart("alternative", part(message.markdown(), "plain"), part(message.html(), "html")));
            Transport.send(mail, email.user(), email.password() == null ? null : secrets.apply(email.password()));
        } catch (MessagingException e) {
            throw new Fault(
                    Fault.Kind.UNKNOWN_OUTCOME,
                    "The e-mail through " + server + " failed: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse("")
                            + " Check `email` in the migration file.");
        }
    }

    private static MimeBodyPart part(String text, String subtype) throws MessagingException {
        MimeBodyPart part = new MimeBodyPart();
        part.setText(text, "UTF-8", subtype);
        return part;
    }

    /** Chat rooms show {@code text}, and ignore the rest. */
    private void post(Channel.Webhook webhook, Message message) {
        String body = Json.text(Json.MAPPER
                .createObjectNode()
                .put("type", message.type())
                .put("subject", message.subject())
                .put("text", message.markdown())
                .put("html", message.html())
                .putPOJO("data", message.data()));
        String second = "" + clock.instant().getEpochSecond();
        String failed = "The webhook at " + webhook.url() + " ";
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(address(webhook))
                    .timeout(TIMEOUT)
                    .headers(
                            "Content-Type", "application/json", "webhook-id", message.id(), "webhook-timestamp", second)
                    .POST(HttpRequest.BodyPublishers.ofString(body));
            if (webhook.secret() != null) {
                request.header(
                        "webhook-signature", signature(webhook.secret(), message.id() + "." + second + "." + body));
            }
            int status = http.get()
                    .send(request.build(), HttpResponse.BodyHandlers.discarding())
                    .statusCode();
            if (status / 100 != 2) {
                throw new Fault(
                        Fault.Kind.TRANSIENT, failed + "answered with status " + status + ". Check its receiver.");
            }
        } catch (IllegalArgumentException e) {
            // Its message would quote the URL or the secret.
            throw new Fault(
                    Fault.Kind.INVALID,
                    failed
                            + "cannot be used. Give an https:// URL, and a secret that is plain text or whsec_ and base64.");
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.UNKNOWN_OUTCOME,
                    failed + "did not answer (" + e.getClass().getSimpleName() + "). Check its URL.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    private URI address(Channel.Webhook webhook) {
        URI url = URI.create(secrets.apply(webhook.url()));
        if (!"https".equals(url.getScheme()) && !isLocal(url)) {
            throw new IllegalArgumentException();
        }
        return url;
    }

    private String signature(SecretRef reference, String signed) {
        String secret = secrets.apply(reference);
        byte[] key = secret.startsWith(ENCODED_SECRET)
                ? Base64.getDecoder().decode(secret.substring(ENCODED_SECRET.length()))
                : secret.getBytes(UTF_8);
        return "v1,"
                + Base64.getEncoder()
                        .encodeToString(Hashing.hmacSha256(key)
                                .hashString(signed, UTF_8)
                                .asBytes());
    }

    private static boolean isLocal(URI url) {
        return "127.0.0.1".equals(url.getHost()) || "localhost".equals(url.getHost());
    }
}
