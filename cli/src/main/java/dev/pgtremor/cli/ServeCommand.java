package dev.pgtremor.cli;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.infra.HealthServer;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.sinks.influx.InfluxSink;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Command(
        name = "serve",
        description = "Runs a part of the pipeline beside other people's Kafka, Flink and InfluxDB.",
        subcommands = {ServeJobsCommand.class, ServeCommand.ServeSinks.class})
final class ServeCommand {
    /** Services start together, and a broker that has just come up is slow to answer. */
    private static final int TRIES = 4;

    private static final Duration TOPICS_CHECKED_EVERY = Duration.ofSeconds(3);

    private ServeCommand() {}

    /** The Kafka that the settings name, with the topics made. */
    static KafkaSettings kafka(Settings settings) {
        KafkaSettings kafka = settings.remotePipeline()
                .orElseThrow(() -> Failure.badInput("name Kafka in PGTREMOR_KAFKA, as HOST:PORT"));
        for (int attempt = 1; ; attempt++) {
            try {
                createTopics(kafka);
                return kafka;
            } catch (Failure e) {
                if (attempt == TRIES || !Cluster.timedOut(e)) {
                    throw e;
                }
            }
        }
    }

    private static void createTopics(KafkaSettings kafka) {
        try (Cluster cluster = new Cluster(kafka)) {
            cluster.createTopics();
        }
    }

    /** After Kafka has lost its data, live runs wait for the topics, and the jobs' consumers spin without them. */
    private static Disposable keepTopics(Cluster cluster) {
        return Mono.delay(TOPICS_CHECKED_EVERY)
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(tick -> cluster.createTopics())
                .onErrorComplete()
                .repeat()
                .subscribe();
    }

    @Command(
            name = "sinks",
            description =
                    "Writes to the InfluxDB that PGTREMOR_INFLUXDB names and alerts the receivers, until it is stopped.")
    static final class ServeSinks extends Subcommand {
        @Option(
                names = "--member",
                paramLabel = "NAME",
                description = "This instance's name in the consumer groups. Default: sinks.")
        private String member = "sinks";

        @Override
        public Integer call() throws IOException, InterruptedException {
            Logs.warnings();
            Home home = loadHome().created();
            Settings settings = home.settings();
            List<Recipient> recipients = settings.recipients();
            CountDownLatch stop = new CountDownLatch(1);
            Disposable.Composite sinks = Disposables.composite();
            try (Influx influx = home.influx()) {
                influx.requireWritable();
                KafkaSettings kafka = kafka(settings);
                try (Cluster cluster = new Cluster(kafka);
                        HealthServer health = new HealthServer(settings.healthPort(), () -> {
                            cluster.topicId(Topic.TELEMETRY);
                            influx.requireWritable();
                        })) {
                    console().onStop(name -> stop.countDown());
                    sinks.add(keepTopics(cluster));
                    sinks.add(new InfluxSink(kafka, influx).run(member).subscribe());
                    sinks.add(home.alert(
                            recipients, kafka, new Links(settings.grafana().orElse(null), null), member));
                    print(Map.of("health", health.url()), () -> "ready: " + health.url() + "\n");
                    stop.await();
                }
            } finally {
                sinks.dispose();
            }
            return ExitStatus.DONE;
        }
    }
}
