/** The {@code translate} command's inputs, checks and reports. */
@NullMarked
package dev.snowmelt.operator.translate;

import org.jspecify.annotations.NullMarked;
