package dev.pgtremor.core.spikes;

/**
 * What an episode cost.
 *
 * @param usualTps the throughput before it
 * @param lowestTps the throughput at its worst
 * @param seconds the transactions that are missing, as the time that they would have taken at the usual throughput
 */
public record Loss(double usualTps, double lowestTps, double seconds) {}
