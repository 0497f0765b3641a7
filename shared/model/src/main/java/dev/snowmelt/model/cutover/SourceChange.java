package dev.snowmelt.model.cutover;

import dev.snowmelt.contracts.TableName;
import dev.snowmelt.model.state.Access;

/** One thing that a freeze or a thaw does in Snowflake. Its text is what a dry run prints. */
public sealed interface SourceChange {
    /** Keeps the table's other grants. */
    record Transfer(TableName table, Access.Grantee owner) implements SourceChange {
        @Override
        public String toString() {
            return table + ": move ownership to " + owner.name();
        }
    }

    record Give(TableName table, Access.Grant grant) implements SourceChange {
        @Override
        public String toString() {
            return table + ": grant " + grant.privilege() + " to "
                    + grant.grantee().name();
        }
    }

    record Take(TableName table, Access.Grant grant) implements SourceChange {
        @Override
        public String toString() {
            return table + ": revoke " + grant.privilege() + " from "
                    + grant.grantee().name();
        }
    }

    record Stop(Feeder feeder) implements SourceChange {
        @Override
        public String toString() {
            return "stop " + feeder;
        }
    }

    record Start(Feeder feeder) implements SourceChange {
        @Override
        public String toString() {
            return "resume " + feeder;
        }
    }

    /** Runs a suspended task graph once. */
    record Drain(Feeder feeder) implements SourceChange {
        @Override
        public String toString() {
            return "run " + feeder + " until its streams are empty";
        }
    }
}
