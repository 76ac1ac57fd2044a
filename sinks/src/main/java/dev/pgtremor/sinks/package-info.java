/** Topics to InfluxDB and to alert receivers. Each sink is a consumer group, so one's outage delays no other. */
@NullMarked
package dev.pgtremor.sinks;

import org.jspecify.annotations.NullMarked;
