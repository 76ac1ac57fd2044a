package dev.pgtremor.infra;

/**
 * Where a running local stack can be reached.
 *
 * @param pid its JVM
 * @param ready false while it starts or stops
 */
public record StackAddress(long pid, boolean ready, String kafka, String influxdb, String page) {}
