package dev.snowmelt.contracts;

import java.util.Optional;
import java.util.stream.Stream;

/** Every event's CloudEvents type, payload and topic. */
public enum EventType {
    COMMAND("command", Payload.Command.class, Topic.COMMANDS),
    COMMAND_ACCEPTED("command.accepted", Payload.CommandAccepted.class, Topic.COMMANDS),
    COMMAND_REJECTED("command.rejected", Payload.CommandRejected.class, Topic.COMMANDS),
    TICK("tick", Payload.Tick.class, Topic.COMMANDS),
    WORK_PENDING("work.pending", Payload.WorkPending.class, Topic.BATCHES),
    BATCH_LOADED("batch.loaded", Payload.BatchLoaded.class, Topic.BATCHES),
    BATCH_APPLIED("batch.applied", Payload.BatchApplied.class, Topic.BATCHES),
    TABLE_REFUSED("table.refused", Payload.TableRefused.class, Topic.BATCHES),
    FILES_APPLIED("files.applied", Payload.FilesApplied.class, Topic.BATCHES),
    FILE_REJECTED("file.rejected", Payload.FileRejected.class, Topic.BATCHES),
    RECONCILE_COMPLETED("reconcile.completed", Payload.ReconcileCompleted.class, Topic.RECONCILE),
    THRESHOLD_BREACHED("threshold.breached", Payload.ThresholdBreached.class, Topic.RECONCILE),
    CUTOVER_CHANGED("cutover.changed", Payload.CutoverChanged.class, Topic.CUTOVER),
    CUTOVER_ALERT("cutover.alert", Payload.CutoverAlert.class, Topic.CUTOVER),
    MESSAGE_REJECTED("message.rejected", Payload.MessageRejected.class, Topic.DEAD_LETTERS);

    private final String label;
    private final Class<? extends Payload> payload;
    private final Topic topic;

    EventType(String label, Class<? extends Payload> payload, Topic topic) {
        this.label = label;
        this.payload = payload;
        this.topic = topic;
    }

    public static EventType of(Payload data) {
        return Stream.of(values())
                .filter(type -> type.payload.isInstance(data))
                .findFirst()
                .orElseThrow();
    }

    public static Optional<EventType> labelled(String label) {
        return Stream.of(values()).filter(type -> type.label.equals(label)).findFirst();
    }

    public String label() {
        return label;
    }

    public Class<? extends Payload> payload() {
        return payload;
    }

    public Topic topic() {
        return topic;
    }
}
