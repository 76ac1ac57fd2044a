package dev.pgtremor.cli.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline as it is now. Scripts rely on these names.
 *
 * @param lag records that the jobs and the InfluxDB sink have yet to commit
 * @param unpublished archives that are not yet in Kafka, apart from those of live runs
 * @param gaps how often the spike job has missed events of a run, for as long as the topics remember
 * @param runsWithGaps this home's runs that the pipeline lacks in part or in whole, and that are not yet sent again
 * @param problem why it is not ready, and what to do
 * @param rejections the latest few of those that {@code rejected} counts
 * @param advice what else there is to do
 */
record Status(
        boolean ready,
        @Nullable Long pid,
        @Nullable String kafka,
        @Nullable String influxdb,
        @Nullable String page,
        @Nullable Long lag,
        @Nullable Integer unpublished,
        @Nullable Long rejected,
        @Nullable Integer gaps,
        @Nullable Integer runsWithGaps,
        @Nullable String problem,
        List<Part> parts,
        List<Rejected> rejections,
        List<String> advice) {

    /**
     * One part of the pipeline.
     *
     * @param healthy null where that cannot be told from here
     * @param note what is wrong or unknown, and what to do
     */
    record Part(
            String name,
            @Nullable Boolean healthy,
            @Nullable Long lag,
            @Nullable String note) {
        static Part of(String name, @Nullable Long lag, @Nullable String problem) {
            return new Part(name, problem == null, lag, problem);
        }
    }

    /** A rejection, with the beginning of what was rejected. */
    record Rejected(String time, String origin, String reason, String content) {}
}
