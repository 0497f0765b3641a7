package dev.snowmelt.coordinator;

import static java.util.Objects.requireNonNull;

import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Words;
import dev.snowmelt.contracts.config.Channel;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.Page;
import dev.snowmelt.model.Parallel;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.model.state.Cutover;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;

/** Tells subscribers of each phase, people of a freeze's start and end, and applications of a repoint. */
record Notices(Courier courier) {
    private static final Logger LOG = Logger.getLogger(Notices.class.getName());

    /** False if Pub/Sub is down. The cutover then goes on, and thaws, without it. */
    boolean publish(Scene scene, Cutover.Notice notice) {
        try {
            scene.context()
                    .publish(event(scene, notice), requireNonNull(scene.state().run()), notice.number());
            return true;
        } catch (Fault fault) {
            LOG.warning(fault.getMessage());
            return false;
        }
    }

    /** Each channel gets one attempt, so that none can hold up a freeze. Gives whether the phase is one that people are told of. */
    boolean tellPeople(Scene scene, Cutover.Notice notice) {
        List<Channel> channels = scene.wave().notices();
        Optional<String> news = news(scene, notice).filter(any -> !channels.isEmpty());
        news.ifPresent(text -> Parallel.each(channels, channels.size(), channel -> {
            try {
                courier.send(channel, message(scene, notice.number(), "cutover.notice", text, event(scene, notice)));
            } catch (Fault fault) {
                scene.alert("A notice was not delivered. " + fault.getMessage());
            }
        }));
        return news.isPresent();
    }

    void callWebhooks(Scene scene, Pointer.Warehouse warehouse) {
        Courier.Message message = message(
                scene,
                scene.cutover().entered(),
                "cutover.repoint",
                "Use " + Json.label(warehouse) + ".",
                Pointer.Contents.of(scene, warehouse));
        List<Channel.Webhook> webhooks = scene.wave().handover().webhooks();
        if (!webhooks.isEmpty() && scene.latest().isInPhaseOf(scene)) {
            Parallel.each(webhooks, webhooks.size(), webhook -> courier.send(webhook, message));
        }
    }

    private static Optional<String> news(Scene scene, Cutover.Notice notice) {
        if (notice.frozenMillis() == null) {
            return Optional.empty();
        }
        String lasted = "The freeze has ended after " + Words.duration(Duration.ofMillis(notice.frozenMillis())) + ". ";
        return switch (notice.phase()) {
            case FREEZING ->
                Optional.of("Writes to " + Words.count(scene.cutover().tables().size(), "table")
                        + " in Snowflake are stopping, for at most "
                        + Words.duration(scene.wave().limits().deadline()) + ". Reads go on.");
            case REPOINTED -> Optional.of(lasted + "Read and write in BigQuery from now on.");
            case READY ->
                Optional.of(lasted + "Snowflake takes writes again, and stays the warehouse to use. Why: "
                        + notice.reason());
            default -> Optional.empty();
        };
    }

    private static Payload.CutoverChanged event(Scene scene, Cutover.Notice notice) {
        return new Payload.CutoverChanged(notice.phase(), notice.frozenMillis(), notice.reason(), scene.label());
    }

    private static Courier.Message message(Scene scene, long entry, String type, String text, Object data) {
        String subject = "Cutover of " + scene.context().migration().name()
                + (scene.label() == null ? "" : ", wave " + scene.name());
        Page page = new Page(subject, List.of(new Page.Section("Now", text, List.of())));
        return new Courier.Message(
                Hashes.brief(scene.state().run(), entry, type), type, subject, page.markdown(), page.html(), data);
    }
}
