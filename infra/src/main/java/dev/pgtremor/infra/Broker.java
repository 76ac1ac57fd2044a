package dev.pgtremor.infra;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.programs.Ports;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A single-node KRaft broker inside this JVM, sized to stay out of a benchmark's way. */
public final class Broker implements AutoCloseable {
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            controller.listener.names=CONTROLLER
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            share.coordinator.state.topic.replication.factor=1
            share.coordinator.state.topic.min.isr=1
            group.initial.rebalance.delay.ms=0
            # After kill -9, the controller waits out the dead broker's session before it lets the new one in.
            broker.session.timeout.ms=5000
            broker.heartbeat.interval.ms=2000
            # Idle CPU and memory.
            log.cleaner.dedupe.buffer.size=2097152
            num.network.threads=1
            num.io.threads=2
            background.threads=2
            group.coordinator.threads=1
            metadata.max.idle.interval.ms=0
            """;

    private final KafkaRaftServer server;

    private Broker(KafkaRaftServer server) {
        this.server = server;
    }

    static Broker start(Path data, int port) throws Exception {
        return start(data, port, Map.of());
    }

    /** With further settings of the broker. The listener for clients is named PLAINTEXT, whatever its protocol. */
    public static Broker start(Path data, int port, Map<String, String> further) throws Exception {
        if (!Files.exists(data.resolve("meta.properties"))) {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setDirectories(List.of(data.toString()))
                    .setMetadataLogDirectory(data.toString())
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
        }
        String clients = "PLAINTEXT://" + Ports.LOOPBACK + ":" + port;
        String controller = Ports.LOOPBACK + ":" + Ports.anyFree();
        Properties settings = new Properties();
        settings.load(new StringReader(SETTINGS));
        settings.putAll(Map.of(
                "log.dirs",
                data.toString(),
                "listeners",
                clients + ",CONTROLLER://" + controller,
                "advertised.listeners",
                clients,
                "controller.quorum.voters",
                "1@" + controller));
        settings.putAll(further);
        KafkaRaftServer server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
        server.startup();
        return new Broker(server);
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
