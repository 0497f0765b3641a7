package dev.snowmelt.snowflake;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.cutover.Feeder;
import dev.snowmelt.model.cutover.SourceChange;
import dev.snowmelt.model.cutover.SourceObject;
import dev.snowmelt.model.state.Access;

/** The statements of a freeze and a thaw. */
final class Changes {
    private Changes() {}

    static String sql(SourceChange change) {
        if (change instanceof SourceChange.Transfer transfer) {
            return "GRANT OWNERSHIP ON TABLE " + Quote.table(transfer.table()) + " TO "
                    + grantee(transfer.table(), transfer.owner()) + " COPY CURRENT GRANTS";
        } else if (change instanceof SourceChange.Give give) {
            return "GRANT " + privilege(give.table(), give.grant()) + " TO "
                    + grantee(give.table(), give.grant().grantee())
                    + (give.grant().grantOption() ? " WITH GRANT OPTION" : "");
        } else if (change instanceof SourceChange.Take take) {
            // CASCADE takes only grants of the same privilege, all of which the freeze has captured.
            return "REVOKE " + privilege(take.table(), take.grant()) + " FROM "
                    + grantee(take.table(), take.grant().grantee())
                    + (take.grant().isWrite() ? " CASCADE" : "");
        } else if (change instanceof SourceChange.Stop stop) {
            return running(stop.feeder(), false);
        } else if (change instanceof SourceChange.Start start) {
            return running(start.feeder(), true);
        }
        return "EXECUTE TASK "
                + Quote.table(((SourceChange.Drain) change).feeder().name());
    }

    private static String running(Feeder feeder, boolean running) {
        return "ALTER " + feeder.kind().words() + " " + Quote.table(feeder.name()) + " "
                + (feeder.kind() == SourceObject.Kind.PIPE
                        ? "SET PIPE_EXECUTION_PAUSED = " + (running ? "FALSE" : "TRUE")
                        : running ? "RESUME" : "SUSPEND");
    }

    private static String privilege(TableName table, Access.Grant grant) {
        return keywords(grant.privilege()) + " ON TABLE " + Quote.table(table);
    }

    /** A database role belongs to the table's database, which SHOW GRANTS may or may not put before its name. */
    private static String grantee(TableName table, Access.Grantee grantee) {
        if (grantee.kind().equals("DATABASE_ROLE")) {
            String prefix = table.database() + ".";
            return "DATABASE ROLE "
                    + Quote.name(
                            table.database(),
                            grantee.name().startsWith(prefix)
                                    ? grantee.name().substring(prefix.length())
                                    : grantee.name());
        }
        return keywords(grantee.kind()) + " " + Quote.name(grantee.name());
    }

    private static String keywords(String words) {
        if (!words.matches("[A-Z_ ]+")) {
            throw new IllegalArgumentException("not a privilege or a kind of grantee: " + words);
        }
        return words.replace('_', ' ');
    }
}
