package dev.snowmelt.model.ports;

import dev.snowmelt.model.cutover.Repoint;
import dev.snowmelt.model.plan.TargetName;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who may use the target, and the views and grants that hand it to them. */
public interface TargetAccess {
    /** @param query null for a table */
    record Serving(@Nullable String query) {}

    /** The principals of each role, on the table or view itself. */
    Map<String, Set<String>> roles(TargetName table);

    /** The same for a dataset. Roles on the project do not show. */
    Map<String, Set<String>> roles(String dataset);

    /** Whether it has a row access policy, or a column with a policy tag. */
    boolean isGuarded(TargetName table);

    Optional<Serving> serving(TargetName name);

    void createDataset(String name);

    /** @param again an earlier attempt may have made some of the grants, which are then spared IAM's quota */
    boolean hand(String job, Repoint repoint, boolean again, Duration limit);

    boolean takeBack(String job, Repoint repoint, Duration limit);

    /** Runs as many statements as {@link #hand} would, and they do nothing. */
    boolean pretend(String job, Repoint repoint, Duration limit);
}
