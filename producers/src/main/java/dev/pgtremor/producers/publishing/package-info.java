/** Archives into Kafka. */
@NullMarked
package dev.pgtremor.producers.publishing;

import org.jspecify.annotations.NullMarked;
