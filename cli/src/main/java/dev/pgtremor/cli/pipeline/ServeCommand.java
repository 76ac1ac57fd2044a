package dev.pgtremor.cli.pipeline;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Services;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.console.Logs;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.infra.HealthServer;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.sinks.influx.InfluxSink;
import dev.pgtremor.transport.Background;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Runs a part of the pipeline beside other people's Kafka, Flink and InfluxDB.",
        subcommands = {ServeJobsCommand.class, ServeCommand.ServeSinks.class})
public final class ServeCommand {
    /** Services start together, and a broker that has just come up is slow to answer. */
    private static final int TRIES = 4;

    private static final Duration TOPICS_CHECKED_EVERY = Duration.ofSeconds(3);

    private ServeCommand() {}

    /** The Kafka that the settings name, with the topics made. */
    static KafkaSettings kafka(Settings settings) {
        KafkaSettings kafka = settings.remotePipeline()
                .orElseThrow(() -> Failure.badInput("name Kafka in PGTREMOR_KAFKA, as HOST:PORT"));
        for (int attempt = 1; ; attempt++) {
            try (Cluster cluster = new Cluster(kafka)) {
                cluster.createTopics();
                return kafka;
            } catch (Failure e) {
                if (attempt == TRIES || !Cluster.timedOut(e)) {
                    throw e;
                }
            }
        }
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

            try (Influx influx = home.influx()) {
                influx.requireWritable();
                KafkaSettings kafka = kafka(settings);
                try (Cluster cluster = new Cluster(kafka);
                        HealthServer health = new HealthServer(settings.healthPort(), () -> {
                            cluster.topicId(Topic.TELEMETRY);
                            influx.requireWritable();
                        });
                        Services services = new Services(console())) {
                    // After Kafka has lost its data, live runs wait for the topics, and the jobs spin without them.
                    services.add(Background.every(TOPICS_CHECKED_EVERY, "make the topics", cluster::createTopics));
                    services.start(new InfluxSink(kafka, influx).run(member));
                    services.start(home.alertSinks(
                            recipients, kafka, new Links(settings.grafana().orElse(null), null), member));
                    print(Map.of("health", health.url()), () -> "ready: " + health.url() + "\n");
                    services.await();
                }
            }
            return ExitStatus.DONE;
        }
    }
}
