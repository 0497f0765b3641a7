/** The auditor's bundle: the whole log, checked, summed up and signed. */
@NullMarked
package dev.snowmelt.operator.evidence;

import org.jspecify.annotations.NullMarked;
