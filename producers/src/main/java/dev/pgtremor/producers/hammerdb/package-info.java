/** Reads what HammerDB's TPROC-C workload prints and logs. */
@NullMarked
package dev.pgtremor.producers.hammerdb;

import org.jspecify.annotations.NullMarked;
