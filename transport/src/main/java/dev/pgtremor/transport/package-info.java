/** Topics, client settings, and Kafka as a Flux in and out. */
@NullMarked
package dev.pgtremor.transport;

import org.jspecify.annotations.NullMarked;
