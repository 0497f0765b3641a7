/** How differences are narrowed down and how checks compare, apart from either warehouse's SQL. */
@NullMarked
package dev.snowmelt.model.proof;

import org.jspecify.annotations.NullMarked;
