package dev.snowmelt.model;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.snowmelt.contracts.Action;
import dev.snowmelt.contracts.EventType;
import dev.snowmelt.contracts.Json;
import dev.snowmelt.contracts.Topic;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The five services, each with the topics that it receives. */
public enum Service {
    UNLOAD_ORCHESTRATOR,
    GCS_LOADER,
    CDC_APPLIER,
    RECONCILER,
    CUTOVER_COORDINATOR;

    public List<Topic> topics() {
        return switch (this) {
            case UNLOAD_ORCHESTRATOR, CDC_APPLIER -> List.of(Topic.COMMANDS, Topic.BATCHES);
            case GCS_LOADER -> List.of(Topic.COMMANDS, Topic.BATCHES, Topic.STAGED_FILES);
            case RECONCILER -> List.of(Topic.COMMANDS, Topic.BATCHES, Topic.DEAD_LETTERS);
            case CUTOVER_COORDINATOR -> List.of(Topic.COMMANDS, Topic.BATCHES, Topic.RECONCILE);
        };
    }

    /** Its subscription's filter, which spares it the events that it would ignore. */
    public String filter(Topic topic) {
        return switch (topic) {
            case COMMANDS -> "NOT hasPrefix(attributes.type, \"command.\")";
            case BATCHES ->
                Stream.concat(
                                Stream.of("attributes.service = \"" + label() + "\""),
                                batchEvents().stream().map(type -> "attributes.type = \"" + type.label() + "\""))
                        .collect(Collectors.joining(" OR "));
            case DEAD_LETTERS -> "attributes:CloudPubSubDeadLetterSourceSubscription";
            case RECONCILE, CUTOVER, STAGED_FILES -> "";
        };
    }

    private List<EventType> batchEvents() {
        return switch (this) {
            case GCS_LOADER -> List.of();
            case CDC_APPLIER -> List.of(EventType.BATCH_LOADED);
            case UNLOAD_ORCHESTRATOR -> List.of(EventType.BATCH_APPLIED);
            case RECONCILER, CUTOVER_COORDINATOR -> List.of(EventType.BATCH_APPLIED, EventType.TABLE_REFUSED);
        };
    }

    /** The one service that answers a command. */
    public static Service answering(Action action) {
        if (action.isCutover()) {
            return CUTOVER_COORDINATOR;
        }
        return action == Action.RECONCILE ? RECONCILER : UNLOAD_ORCHESTRATOR;
    }

    @JsonValue
    public String label() {
        return Json.label(this);
    }
}
