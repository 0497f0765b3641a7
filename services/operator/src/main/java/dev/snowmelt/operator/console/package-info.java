/** The web console: read-only, and on loopback. */
@NullMarked
package dev.snowmelt.operator.console;

import org.jspecify.annotations.NullMarked;
