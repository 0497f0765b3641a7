/** The files that a new migration starts from. */
@NullMarked
package dev.snowmelt.operator.setup;

import org.jspecify.annotations.NullMarked;
