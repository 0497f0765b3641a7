package dev.snowmelt.runtime;

import dev.snowmelt.contracts.Event;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Service;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Messages that no retry would get through. They are kept in the staging bucket, since one may hold anything. */
public record DeadLetters(Context context) {
    private static final int MOST_LISTED = 100;

    /** @param data the message's own, in base64 */
    public record Letter(int version, String id, Instant at, String service, String reason, String data) {
        public byte[] bytes() {
            return Base64.getDecoder().decode(data);
        }
    }

    /** Every service gets a malformed command, and the first one's word is kept. */
    void keep(Service service, String messageId, String reason, byte[] data) {
        String id = Hashes.brief(messageId);
        byte[] kept = Arrays.copyOf(data, Math.min(data.length, Event.MAX_BYTES + 1));
        context.staging()
                .write(
                        name(id),
                        Json.bytes(new Letter(
                                1,
                                id,
                                context.clock().instant(),
                                service.label(),
                                reason,
                                Base64.getEncoder().encodeToString(kept))),
                        0);
        context.publish(new Payload.MessageRejected(service.label(), messageId, reason), service, messageId);
    }

    public List<Letter> list() {
        return context.staging().list(prefix(), MOST_LISTED).stream()
                .flatMap(name -> read(name).stream())
                .sorted(Comparator.comparing(Letter::at))
                .toList();
    }

    public Optional<Letter> find(String id) {
        return id.matches("\\p{XDigit}{16}") ? read(name(id)) : Optional.empty();
    }

    public void remove(Letter letter) {
        context.staging().delete(name(letter.id()));
    }

    private Optional<Letter> read(String name) {
        return context.staging().read(name).map(json -> Json.read(json, Letter.class));
    }

    private String name(String id) {
        return prefix() + id + ".json";
    }

    private String prefix() {
        return context.migration().name() + "/dead-letters/";
    }
}
