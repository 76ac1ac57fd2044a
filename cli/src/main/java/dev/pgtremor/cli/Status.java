package dev.pgtremor.cli;

import dev.pgtremor.core.Failure;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.producers.publishing.Backlog;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Topic;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline as it is now. Scripts rely on these names.
 *
 * @param lag records that the jobs and the InfluxDB sink have yet to commit
 * @param unpublished archives that are not yet in Kafka, apart from those of live runs
 * @param problem why it is not ready, and what to do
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
        @Nullable String problem) {
    static Status of(Home home) {
        Optional<StackAddress> local = home.settings().remoteKafka().isPresent()
                ? Optional.empty()
                : home.stack().address();
        Long pid = local.map(StackAddress::pid).orElse(null);
        Optional<KafkaSettings> pipeline = home.pipeline();
        if (pipeline.isEmpty()) {
            return new Status(
                    false,
                    pid,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    pid == null
                            ? "no stack is up; 'pgtremor up --detach' starts one"
                            : "the stack is starting or stopping");
        }
        String kafka = pipeline.get().bootstrapServers();
        String influxdb = local.map(StackAddress::influxdb).orElse(null);
        String page = local.map(StackAddress::page).orElse(null);
        try (Cluster cluster = new Cluster(pipeline.get())) {
            int unpublished =
                    Backlog.open(home.archives(), pipeline.get()).waiting().size();
            String problem = influxdb == null || answers(influxdb)
                    ? null
                    : "InfluxDB does not answer; see " + home.stack().log();
            return new Status(
                    problem == null,
                    pid,
                    kafka,
                    influxdb,
                    page,
                    cluster.lag(),
                    unpublished,
                    cluster.size(Topic.REJECTED),
                    problem);
        } catch (Failure e) {
            return new Status(false, pid, kafka, influxdb, page, null, null, null, e.getMessage());
        }
    }

    String text() {
        return (ready ? "ready" : "not ready: " + problem) + "\n" + line("pid", pid) + line("kafka", kafka)
                + line("influxdb", influxdb) + line("page", page) + line("lag", lag) + line("unpublished", unpublished)
                + line("rejected", rejected);
    }

    private static String line(String name, @Nullable Object value) {
        return value == null ? "" : String.format(Locale.ROOT, "  %-12s %s%n", name, value);
    }

    private static boolean answers(String url) {
        try (Influx influx = new Influx(url)) {
            return influx.answers();
        }
    }
}
