package dev.snowmelt.sandbox.snowflake;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.EvictingQueue;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Ledger;
import java.util.List;
import java.util.Queue;

/** Who has read which tables, as two views of SNOWFLAKE.ACCOUNT_USAGE. Only the latest statements are kept, until a restart. */
final class AccountUsage {
    private static final int KEPT = 2_000;

    private final Queue<Read> reads = EvictingQueue.create(KEPT);

    private record Read(String queryId, String user, String role, String tag, String at, String objects) {}

    synchronized void record(String queryId, Session session, Reading reading) {
        ArrayNode objects = Ledger.JSON.createArrayNode();
        reading.tablesRead()
                .forEach(name ->
                        objects.addObject().put("objectName", name.toString()).put("objectDomain", "Table"));
        reads.add(new Read(
                queryId,
                session.user,
                session.role,
                session.parameter("QUERY_TAG"),
                InformationSchema.time(reading.nowMicros()),
                objects.toString()));
    }

    synchronized Rel view(String name, Reading reading) {
        Rel texts = switch (name) {
            case "QUERY_HISTORY" ->
                Rel.ofTexts(
                        List.of("QUERY_ID", "USER_NAME", "ROLE_NAME", "QUERY_TAG", "START_TIME"),
                        reads.stream()
                                .map(read ->
                                        Result.row(read.queryId(), read.user(), read.role(), read.tag(), read.at()))
                                .toList());
            case "ACCESS_HISTORY" ->
                Rel.ofTexts(
                        List.of("QUERY_ID", "USER_NAME", "QUERY_START_TIME", "BASE_OBJECTS_ACCESSED"),
                        reads.stream()
                                .map(read -> Result.row(read.queryId(), read.user(), read.at(), read.objects()))
                                .toList());
            default -> throw Failure.unsupported("ACCOUNT_USAGE." + name);
        };
        return reading.typed(texts);
    }
}
