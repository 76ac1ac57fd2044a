/** The local stack: a Kafka broker and a Flink MiniCluster in one JVM, beside a supervised influxd. */
@NullMarked
package dev.pgtremor.infra;

import org.jspecify.annotations.NullMarked;
