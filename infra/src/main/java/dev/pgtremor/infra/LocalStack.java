package dev.pgtremor.infra;

import dev.pgtremor.core.Failure;
import dev.pgtremor.dashboards.PageServer;
import dev.pgtremor.dashboards.RunArchive;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.LogFiles;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.sinks.SinkMetrics;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.sinks.influx.InfluxSink;
import dev.pgtremor.transport.Background;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The whole pipeline on this machine's loopback address. Its parts stop in the reverse order of their start. */
public final class LocalStack implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalStack.class);

    private static final Duration LOGS_TRIMMED_EVERY = Duration.ofSeconds(10);

    private static final Duration SEGMENTS_NOTED_EVERY = Duration.ofSeconds(2);

    private final StackFolder folder;
    private final RunArchive archive;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private boolean closed;

    /** Starts nothing yet. The folder must have been claimed. */
    public LocalStack(StackFolder folder) {
        this(folder, RunArchive.NONE);
    }

    /** The same, with a page that also shows the runs of this archive. */
    public LocalStack(StackFolder folder, RunArchive archive) {
        this.folder = folder;
        this.archive = archive;
    }

    /** Further services, such as the alert sinks. They start once Kafka and the page are up, and are stopped first. */
    public interface Guest {
        AutoCloseable start(KafkaSettings kafka, String pageUrl);
    }

    /** Returns when everything runs, and other processes have been told so. After a failure, close it all the same. */
    public synchronized StackAddress start(
            Path influxdProgram, PortChoice kafkaPort, PortChoice influxdbPort, PortChoice pagePort, Guest guest) {
        try {
            if (closed) {
                throw Failure.unreachable("it was stopped");
            }
            // Before the ports are chosen, since it would hold one.
            Orphans.end(folder.influxdb());
            List<Path> logs = List.of(folder.log(), folder.influxdbLog());
            parts.push(
                    Background.every(LOGS_TRIMMED_EVERY, "trim the logs", () -> logs.forEach(LogFiles::trim))::dispose);
            int brokerPort = kafkaPort.choose();
            pagePort.choose(); // so that a busy one is named before anything has started
            Influxd influxd = own(new Influxd(influxdProgram, folder.influxdb(), influxdbPort.choose()));
            // Flink and the broker each take seconds to load, and neither needs the other for that.
            FutureTask<LocalFlink> loading =
                    new FutureTask<>(() -> LocalFlink.start(folder.root().resolve("flink")));
            new Thread(loading, "flink-start").start();
            startBroker(brokerPort);
            KafkaSettings kafka = new KafkaSettings(Ports.LOOPBACK + ":" + brokerPort);
            LocalFlink flink = own(loading.get());
            try (Cluster cluster = new Cluster(kafka)) {
                cluster.createTopics();
                for (Jobs job : Jobs.values()) {
                    flink.submit(job, kafka, cluster.topicId(job.input()));
                }
            }
            parts.push(PromptCheckpoints.start(kafka, flink)::dispose);
            Influx influx = own(new Influx(influxd.url()));
            influxd.awaitReady(influx);
            influx.createDatabase();
            parts.push(Background.start("write to InfluxDB", new InfluxSink(kafka, influx).run("local"))::dispose);
            PageServer page = own(PageFeed.serve(kafka, pagePort, archive));
            page.addRoute("/metrics", SinkMetrics.CONTENT_TYPE, SinkMetrics::scrape);
            own(guest.start(kafka, page.url()));
            flink.awaitWorking(kafka);
            return announce(new StackAddress(
                    ProcessHandle.current().pid(),
                    true,
                    kafka.bootstrapServers(),
                    influxd.url(),
                    page.url(),
                    flink.url()));
        } catch (Failure e) {
            throw e;
        } catch (Exception e) {
            LOG.error("the stack did not start", e);
            throw Failure.unreachable("the stack did not start (" + Failure.reason(e) + "); see " + folder.log(), e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("a part of the stack did not stop cleanly", e);
            }
        }
    }

    private void startBroker(int port) throws Exception {
        BrokerLog log = new BrokerLog(folder, BrokerLog.currentBootId());
        log.setAsideIfDamaged();
        parts.push(log::noteSizes);
        own(Broker.start(folder.kafka(), port));
        parts.push(Background.every(SEGMENTS_NOTED_EVERY, "note the size of Kafka's log", log::noteSizes)::dispose);
    }

    private StackAddress announce(StackAddress address) throws IOException {
        folder.announce(address);
        parts.push(() -> folder.announce(
                new StackAddress(address.pid(), false, address.kafka(), address.influxdb(), address.page())));
        return address;
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }
}
