package dev.snowmelt.reconciler;

import dev.snowmelt.contracts.config.Channel;
import dev.snowmelt.contracts.config.Monitoring;
import dev.snowmelt.eventlog.Conflict;
import dev.snowmelt.eventlog.Head;
import dev.snowmelt.eventlog.Series;
import dev.snowmelt.model.Fault;
import dev.snowmelt.model.Hashes;
import dev.snowmelt.model.ports.Courier;
import dev.snowmelt.model.state.Dispatch;
import dev.snowmelt.runtime.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.logging.Logger;

/** Sends the report when it is due. The log says who has taken it on and where it has arrived. */
record Dispatcher(Context context, Courier courier) {
    /** Longer than a handler lives, so that a channel that is down, or a handler that died, gets another try. */
    private static final Duration RETRY_AFTER = Duration.ofMinutes(10);

    void sendIfDue() {
        Monitoring.Report settings = context.migration().monitoring().report();
        Instant now = context.clock().instant();
        Instant due = settings == null ? null : settings.schedule().due(now).orElse(null);
        if (settings == null
                || due == null
                || context.journal().migration().read().state().run() == null) {
            return;
        }
        Series<Dispatch, Dispatch.Step> log = context.journal().reports();
        Head<Dispatch> head = log.read();
        Dispatch last = head.state();
        List<Channel> waiting = settings.channels().stream()
                .filter(channel -> due.isAfter(last.due()) || !last.sent().contains(channel.kind()))
                .toList();
        if (waiting.isEmpty()
                || (!due.isAfter(last.due()) && now.isBefore(last.triedAt().plus(RETRY_AFTER)))) {
            return;
        }
        try {
            head = log.append(head, new Dispatch.ReportBegun(due));
            Courier.Message message = DailyReport.read(context)
                    .message(Hashes.brief(context.migration().name(), due));
            for (Channel channel : waiting) {
                head = log.append(head, send(channel, message));
            }
        } catch (Conflict e) {
            // Another handler has taken it on.
        }
    }

    private Dispatch.Step send(Channel channel, Courier.Message message) {
        try {
            courier.send(channel, message);
            return new Dispatch.ReportSent(channel.kind());
        } catch (Fault fault) {
            Logger.getLogger(Dispatcher.class.getName()).warning(fault.getMessage());
            return new Dispatch.ReportFailed(fault.getMessage());
        }
    }
}
