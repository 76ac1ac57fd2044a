/** Topics into InfluxDB. */
@NullMarked
package dev.pgtremor.sinks.influx;

import org.jspecify.annotations.NullMarked;
