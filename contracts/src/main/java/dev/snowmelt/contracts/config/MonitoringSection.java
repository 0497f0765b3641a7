package dev.snowmelt.contracts.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code reconcile} and {@code report}. */
record MonitoringSection(YamlDocument document) {
    Monitoring read() {
        JsonNode reconcile = document.root().path("reconcile");
        if (document.root().has("timezone")) {
            zone();
        }
        return new Monitoring(
                Nodes.optional(reconcile, "schedule", text -> schedule(text.asText(), "reconcile", "schedule")),
                Nodes.optional(
                        reconcile, "full_schedule", text -> schedule(text.asText(), "reconcile", "full_schedule")),
                Nodes.optional(reconcile, "max_bytes_billed", size -> Units.bytes(size.asText())),
                Nodes.optional(document.root(), "report", this::report));
    }

    private Monitoring.Report report(JsonNode report) {
        List<Channel> channels = channels(report, List.of("report"));
        if (channels.isEmpty()) {
            throw document.invalid(List.of("report"), "the report has nowhere to go. Add `email` or `webhook`.");
        }
        return new Monitoring.Report(schedule(report.path("schedule").asText("07:00"), "report", "schedule"), channels);
    }

    /** A section's {@code email} and {@code webhook}. */
    List<Channel> channels(JsonNode section, List<String> path) {
        List<Channel> channels = new ArrayList<>();
        if (section.get("email") instanceof ObjectNode email) {
            if (email.has("user") != email.has("password")) {
                throw document.invalid(
                        YamlDocument.child(path, "email"), "give both `user` and `password`, or neither.");
            }
            channels.add(new Channel.Email(
                    URI.create(email.get("server").asText()),
                    email.get("from").asText(),
                    Nodes.texts(email.get("to")),
                    email.path("user").textValue(),
                    Nodes.optional(email, "password", document::secret)));
        }
        if (section.has("webhook")) {
            channels.add(webhook(section.get("webhook")));
        }
        return channels;
    }

    Channel.Webhook webhook(JsonNode webhook) {
        return new Channel.Webhook(
                document.secret(webhook.get("url")), Nodes.optional(webhook, "secret", document::secret));
    }

    private Schedule schedule(String text, String... path) {
        ZoneId zone = zone();
        try {
            return Schedule.parse(text, zone);
        } catch (IllegalArgumentException e) {
            throw document.invalid(
                    List.of(path),
                    "`" + String.join(".", path) + "` is not a schedule. Give a time of day such as 03:00, on the"
                            + " 24-hour clock, or five cron fields in quotes such as \"0 3 * * 1-5\".");
        }
    }

    private ZoneId zone() {
        String name = document.root().path("timezone").asText("UTC");
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> document.invalid(
                        List.of("timezone"), "there is no such zone. Give its name, such as Europe/Berlin or UTC."));
    }
}
