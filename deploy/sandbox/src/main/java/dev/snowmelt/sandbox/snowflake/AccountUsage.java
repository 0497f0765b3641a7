package dev.snowmelt.sandbox.snowflake;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.EvictingQueue;
import dev.snowmelt.sandbox.compile.Rel;
import dev.snowmelt.sandbox.compile.Result;
import dev.snowmelt.sandbox.store.Failure;
import dev.snowmelt.sandbox.store.Ledger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Views of SNOWFLAKE.ACCOUNT_USAGE. Only the latest statements are kept, until a restart. Each minute with a statement costs a
 * sixtieth of a credit, as on the smallest warehouse.
 */
final class AccountUsage {
    private static final int KEPT = 2_000;

    private final Queue<Read> reads = EvictingQueue.create(KEPT);

    private record Read(
            String queryId,
            String user,
            String role,
            String tag,
            Instant at,
            long bytes,
            String named,
            String bases,
            String written) {}

    synchronized void record(String queryId, Session session, Reading reading, Set<ObjectName> written) {
        reads.add(new Read(
                queryId,
                session.user,
                session.role,
                session.parameter("QUERY_TAG"),
                Instant.EPOCH.plus(reading.nowMicros(), ChronoUnit.MICROS),
                reading.bytesScanned(),
                objects(reading.named()),
                objects(reading.tablesRead()),
                objects(written)));
    }

    private static String objects(Set<ObjectName> names) {
        ArrayNode objects = Ledger.JSON.createArrayNode();
        names.forEach(
                name -> objects.addObject().put("objectName", name.toString()).put("objectDomain", "Table"));
        return objects.toString();
    }

    synchronized Rel view(String name, Account account, Reading reading) {
        Rel texts = switch (name) {
            case "QUERY_HISTORY" ->
                Rel.ofTexts(
                        List.of("QUERY_ID", "USER_NAME", "ROLE_NAME", "QUERY_TAG", "START_TIME", "BYTES_SCANNED"),
                        reads.stream()
                                .map(read -> Result.row(
                                        read.queryId(), read.user(), read.role(), read.tag(), read.at(), read.bytes()))
                                .toList());
            case "ACCESS_HISTORY" ->
                Rel.ofTexts(
                        List.of(
                                "QUERY_ID",
                                "USER_NAME",
                                "QUERY_START_TIME",
                                "DIRECT_OBJECTS_ACCESSED",
                                "BASE_OBJECTS_ACCESSED",
                                "OBJECTS_MODIFIED"),
                        reads.stream()
                                .map(read -> Result.row(
                                        read.queryId(),
                                        read.user(),
                                        read.at(),
                                        read.named(),
                                        read.bases(),
                                        read.written()))
                                .toList());
            case "WAREHOUSE_METERING_HISTORY" ->
                Rel.ofTexts(
                        List.of("START_TIME", "CREDITS_USED_COMPUTE"),
                        reads.stream()
                                .map(read -> read.at().truncatedTo(ChronoUnit.MINUTES))
                                .distinct()
                                .collect(Collectors.groupingBy(
                                        minute -> minute.truncatedTo(ChronoUnit.HOURS), Collectors.counting()))
                                .entrySet()
                                .stream()
                                .map(hour -> Result.row(hour.getKey(), hour.getValue() / 60.0))
                                .toList());
            case "TABLE_STORAGE_METRICS" ->
                Rel.ofTexts(
                        List.of(
                                "TABLE_CATALOG",
                                "TABLE_SCHEMA",
                                "TABLE_NAME",
                                "ID",
                                "CLONE_GROUP_ID",
                                "ACTIVE_BYTES",
                                "TIME_TRAVEL_BYTES",
                                "FAILSAFE_BYTES",
                                "RETAINED_FOR_CLONE_BYTES",
                                "DELETED"),
                        account.ledger()
                                .all(SnowTable.class, "")
                                .filter(table -> table.query() == null)
                                .map(table -> Result.row(
                                        table.name().database(),
                                        table.name().schema(),
                                        table.name().name(),
                                        table.id(),
                                        table.id(),
                                        account.store().bytes(account.heap(table)),
                                        0,
                                        0,
                                        0,
                                        false))
                                .toList());
            case "GRANTS_TO_ROLES" ->
                Rel.ofTexts(
                        List.of(
                                "GRANTEE_NAME",
                                "PRIVILEGE",
                                "GRANTED_ON",
                                "TABLE_CATALOG",
                                "TABLE_SCHEMA",
                                "NAME",
                                "DELETED_ON"),
                        Stream.concat(
                                        account.ledger()
                                                .all(SnowTable.class, "")
                                                .flatMap(table -> grants(
                                                        account, table.rightsKey(), Roles.typeOf(table), table.name())),
                                        account.ledger()
                                                .all(Routines.Routine.class, "")
                                                .flatMap(routine ->
                                                        grants(account, routine.key(), routine.kind(), routine.name())))
                                .toList());
            default -> throw Failure.unsupported("ACCOUNT_USAGE." + name);
        };
        return reading.typed(texts);
    }

    private static Stream<List<@Nullable String>> grants(Account account, String key, String kind, ObjectName name) {
        return account.roles().on(key).stream()
                .map(grant -> Result.row(
                        grant.grantee(), grant.privilege(), kind, name.database(), name.schema(), name.name(), null));
    }
}
