package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Failure;
import dev.pgtremor.dashboards.Links;
import dev.pgtremor.infra.FlinkCluster;
import dev.pgtremor.infra.HealthServer;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.sinks.influx.InfluxSink;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reactor.core.Disposable;
import reactor.core.Disposables;

@Command(
        name = "serve",
        description = "Runs a part of the pipeline beside other people's Kafka, Flink and InfluxDB.",
        subcommands = {ServeCommand.ServeJobs.class, ServeCommand.ServeSinks.class})
final class ServeCommand {
    private ServeCommand() {}

    /** The Kafka that the settings name, with the topics made. */
    private static KafkaSettings kafka(Settings settings) {
        KafkaSettings kafka = new KafkaSettings(settings.remoteKafka()
                .orElseThrow(() -> Failure.badInput("name Kafka in PGTREMOR_KAFKA, as HOST:PORT")));
        try (Cluster cluster = new Cluster(kafka)) {
            cluster.createTopics();
        }
        return kafka;
    }

    @Command(
            name = "jobs",
            description =
                    "Submits the jobs that are not yet running to the Flink cluster that PGTREMOR_FLINK names, and exits.")
    static final class ServeJobs implements Callable<Integer> {
        @Mixin
        private Print print;

        @Option(names = "--parallelism", paramLabel = "N", description = "Task slots for each job. Default: 1.")
        private int parallelism = 1;

        @Override
        public Integer call() {
            if (parallelism < 1 || parallelism > 128) {
                throw Failure.badInput("--parallelism must be from 1 to 128");
            }
            Settings settings = Settings.load();
            List<FlinkCluster.Job> jobs = FlinkCluster.submit(settings.flink(), kafka(settings), parallelism);
            print.result(
                    Map.of("jobs", jobs),
                    () -> jobs.stream()
                            .map(job -> job.name() + (job.submitted() ? " runs as " : " was running already, as ")
                                    + job.id() + "\n")
                            .collect(joining()));
            return ExitStatus.DONE;
        }
    }

    @Command(
            name = "sinks",
            description =
                    "Writes to the InfluxDB that PGTREMOR_INFLUXDB names and alerts the receivers, until it is stopped.")
    static final class ServeSinks implements Callable<Integer> {
        @Mixin
        private Print print;

        @Option(
                names = "--member",
                paramLabel = "NAME",
                description = "This instance's name in the consumer groups. Default: sinks.")
        private String member = "sinks";

        @Override
        public Integer call() throws IOException, InterruptedException {
            Logs.warnings();
            Home home = Home.load().created();
            Settings settings = home.settings();
            List<Recipient> recipients = settings.recipients();
            CountDownLatch stop = new CountDownLatch(1);
            Disposable.Composite sinks = Disposables.composite();
            try (Influx influx = new Influx(
                    settings.influxdb().toString(), settings.influxdbLogin().orElse(null))) {
                influx.requireWritable();
                KafkaSettings kafka = kafka(settings);
                try (Cluster cluster = new Cluster(kafka);
                        HealthServer health = new HealthServer(settings.healthPort(), () -> {
                            cluster.topicId(Topic.TELEMETRY);
                            influx.requireWritable();
                        })) {
                    Signals.onStop(name -> stop.countDown());
                    sinks.add(new InfluxSink(kafka, influx).run(member).subscribe());
                    sinks.add(home.alert(
                            recipients, kafka, new Links(settings.grafana().orElse(null), null), member));
                    print.result(Map.of("health", health.url()), () -> "ready: " + health.url() + "\n");
                    stop.await();
                }
            } finally {
                sinks.dispose();
            }
            return ExitStatus.DONE;
        }
    }
}
