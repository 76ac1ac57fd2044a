package dev.pgtremor.jobs;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/**
 * The spike job's Flink counters, in the operator's group {@code pgtremor}. They start from 0 when a task restarts.
 *
 * @param events records that were taken, each as its run's next one
 * @param duplicates records that were dropped as taken before, or as belonging to an earlier epoch
 * @param gaps reports that a run's events are missing
 * @param droppedAfterGap records that were dropped because an earlier one is missing
 * @param rejected records and results that went to the rejected topic, other than the reports of gaps
 * @param lostRuns live runs that were declared incomplete after a silence
 * @param findings versions of findings that were emitted
 * @param analysisWarnings detectors and cause rules that were switched off for a run, or had to start it afresh
 */
record SpikeMetrics(
        Counter events,
        Counter duplicates,
        Counter gaps,
        Counter droppedAfterGap,
        Counter rejected,
        Counter lostRuns,
        Counter findings,
        Counter analysisWarnings) {
    static SpikeMetrics in(MetricGroup operator) {
        MetricGroup group = operator.addGroup("pgtremor");
        return new SpikeMetrics(
                group.counter("events"),
                group.counter("duplicates"),
                group.counter("gaps"),
                group.counter("droppedAfterGap"),
                group.counter("rejected"),
                group.counter("lostRuns"),
                group.counter("findings"),
                group.counter("analysisWarnings"));
    }
}
