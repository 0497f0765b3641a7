package dev.snowmelt.coordinator;

import dev.snowmelt.model.state.CutoverEntry;

/** How a step ends. */
sealed interface Next {
    record Log(CutoverEntry entry) implements Next {}

    enum Wait implements Next {
        /** Until an event or a tick comes. */
        FOR_EVENT,
        /** It has waited a bounded time for a warehouse, and is taken again. */
        AGAIN
    }
}
