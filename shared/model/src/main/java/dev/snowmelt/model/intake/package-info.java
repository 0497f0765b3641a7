/** Files that others drop: what their heads show, and how their columns meet a table's. */
@NullMarked
package dev.snowmelt.model.intake;

import org.jspecify.annotations.NullMarked;
