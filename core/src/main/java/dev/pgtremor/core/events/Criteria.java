package dev.pgtremor.core.events;

import org.jspecify.annotations.Nullable;

/**
 * The metric and the thresholds that a sweep judges its runs by. They travel with each run, so that the fluctuation job
 * judges by the same ones.
 *
 * @param metric such as "latency"; null for tps, or latency where a rate limit fixes tps
 */
public record Criteria(@Nullable String metric, double confidencePct, double minChangePct, double noChangePct) {}
