package dev.pgtremor.benchmarks.performance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.infra.BareChain;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import org.apache.kafka.clients.producer.ProducerRecord;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

/** A {@link BareChain} in a JVM of its own, with the local stack's flags. */
record Bare(Process process, KafkaSettings kafka, Influx influx) implements AutoCloseable {
    static Bare start(Bench bench) throws IOException {
        int kafkaPort = Ports.anyFree();
        int influxPort = Ports.anyFree();
        Process process = new ProcessBuilder(
                        Bench.java(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Xms160m",
                        "-XX:NewSize=48m",
                        "-XX:MaxNewSize=192m",
                        "-XX:NewRatio=1",
                        "-Xmx768m",
                        "-XX:MetaspaceSize=160m",
                        "-Dpekko.scheduler.tick-duration=200ms",
                        "-cp",
                        System.getProperty("java.class.path"),
                        BareChain.class.getName(),
                        bench.home.resolve("bare").toString(),
                        Influxd.find(null, Bench.tools()).toString(),
                        String.valueOf(kafkaPort),
                        String.valueOf(influxPort))
                .redirectError(bench.home.resolve("bare.log").toFile())
                .start();
        if (!"ready".equals(process.inputReader(UTF_8).readLine())) {
            throw new IOException("the bare chain did not start:\n" + Programs.endOf(bench.home.resolve("bare.log")));
        }
        return new Bare(
                process,
                new KafkaSettings(Ports.LOOPBACK + ":" + kafkaPort),
                new Influx("http://" + Ports.LOOPBACK + ":" + influxPort));
    }

    /** Sends each line on its own, as it comes. */
    Disposable forward(Flux<String> lines) {
        return Sender.send(
                        kafka,
                        lines.map(line -> new ProducerRecord<>(Topic.TELEMETRY.topicName(), line.getBytes(UTF_8))))
                .subscribe();
    }

    @Override
    public void close() throws IOException {
        influx.close();
        process.getOutputStream().close();
        process.onExit().join();
    }
}
