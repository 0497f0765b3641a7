/** What an account holds, what it would take to move, and what it would then cost. */
@NullMarked
package dev.snowmelt.operator.inventory;

import org.jspecify.annotations.NullMarked;
