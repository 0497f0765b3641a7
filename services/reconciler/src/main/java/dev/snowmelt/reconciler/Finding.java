package dev.snowmelt.reconciler;

import dev.snowmelt.contracts.Differences;
import dev.snowmelt.contracts.Verdict;
import org.jspecify.annotations.Nullable;

/** A verdict, with its reason in words and in counts. */
record Finding(
        Verdict verdict, @Nullable String message, @Nullable Differences differences) {}
