/** The built-in page and the HTML report: one front end, fed by a stream or by inlined data. */
@NullMarked
package dev.pgtremor.dashboards;

import org.jspecify.annotations.NullMarked;
