package dev.snowmelt.model.state;

import com.fasterxml.jackson.annotation.JsonInclude;

/**
 * For each kind of work, the number of the migration entry that last asked it of a table.
 *
 * @param fullScan a proof that scans both sides, whatever stands from earlier ones
 * @param targetScan a proof that scans at least the target, unless that is as it was last scanned
 * @param maxBytes the cap that the last proof's command gave its run, or 0
 * @param paused it gets no batch that nobody has asked for
 */
public record Wants(
        long sync,
        long snapshot,
        long proof,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long fullScan,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long targetScan,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long maxBytes,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean paused) {
    public static final Wants NONE = new Wants(0, 0, 0, 0, 0, 0, false);

    Wants pausing(boolean next) {
        return new Wants(sync, snapshot, proof, fullScan, targetScan, maxBytes, next);
    }

    public Wants withSync(long request) {
        return new Wants(request, snapshot, proof, fullScan, targetScan, maxBytes, paused);
    }

    Wants withSnapshot(long request) {
        return new Wants(request, request, proof, fullScan, targetScan, maxBytes, paused);
    }

    Wants withProof(long request, boolean full, long cap) {
        return new Wants(sync, snapshot, request, full ? request : fullScan, targetScan, cap, paused);
    }

    Wants withCutoverProof(long request, boolean scanning) {
        return new Wants(sync, snapshot, request, fullScan, scanning ? request : targetScan, 0, paused);
    }
}
