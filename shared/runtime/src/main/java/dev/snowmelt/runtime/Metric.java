package dev.snowmelt.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.snowmelt.contracts.Payload;
import dev.snowmelt.contracts.Verdict;
import dev.snowmelt.contracts.config.Wave;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A figure that is written as a log line, from which Cloud Logging makes a metric. It needs no client and no right. */
public enum Metric {
    /** Of the table that is furthest behind, at each tick. */
    LAG_SECONDS,
    ROWS_APPLIED,
    BYTES_BILLED,
    VERDICTS,
    /** At each tick of a freeze, like the next. */
    FROZEN_SECONDS,
    FREEZE_SECONDS_LEFT,
    STREAM_SECONDS_LEFT,
    DEAD_LETTERS,
    CUTOVER_ALERTS;

    /** Below what a terminal shows. */
    static final Level LEVEL = Level.CONFIG;

    private static final Logger LOG = Logger.getLogger(Metric.class.getName());

    /** @param subject the table, intake, wave or service that it is about */
    record Reading(
            String metric,
            long value,
            String subject,
            @Nullable Verdict verdict) {}

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public void record(Object subject, long value) {
        record(subject, value, null);
    }

    private void record(Object subject, long value, @Nullable Verdict verdict) {
        LOG.log(LEVEL, label(), new Reading(label(), value, subject.toString(), verdict));
    }

    /** The figures that an event holds. One that is published again counts again. */
    static void recordAll(Payload data) {
        if (data instanceof Payload.BatchApplied batch) {
            ROWS_APPLIED.record(batch.table(), batch.rowsAdded() + batch.rowsRemoved());
        } else if (data instanceof Payload.FilesApplied files) {
            ROWS_APPLIED.record(files.intake(), files.rows());
        } else if (data instanceof Payload.ReconcileCompleted result) {
            VERDICTS.record(result.table(), 1, result.verdict());
            BYTES_BILLED.record(
                    result.table(), result.basis() == null ? 0 : result.basis().bytesBilled());
        } else if (data instanceof Payload.ThresholdBreached breach
                && breach.threshold().equals("stream_life")) {
            STREAM_SECONDS_LEFT.record(breach.table(), breach.actual());
        } else if (data instanceof Payload.MessageRejected letter) {
            DEAD_LETTERS.record(letter.service(), 1);
        } else if (data instanceof Payload.CutoverAlert alert) {
            CUTOVER_ALERTS.record(requireNonNullElse(alert.wave(), Wave.DEFAULT), 1);
        }
    }
}
