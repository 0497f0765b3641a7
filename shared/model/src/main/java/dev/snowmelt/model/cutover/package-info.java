/** What a cutover finds in the two warehouses, and the changes that it makes there. */
@NullMarked
package dev.snowmelt.model.cutover;

import org.jspecify.annotations.NullMarked;
