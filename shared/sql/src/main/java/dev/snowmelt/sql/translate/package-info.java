/** Snowflake SQL to GoogleSQL, with its meaning kept or a finding that says where it is not. */
@NullMarked
package dev.snowmelt.sql.translate;

import org.jspecify.annotations.NullMarked;
