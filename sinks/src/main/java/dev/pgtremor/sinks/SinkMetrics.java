package dev.pgtremor.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/** The counters of the sinks in this process, for Prometheus. A sink is named as in {@code pgtremor status}. */
public final class SinkMetrics {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4";

    private static final PrometheusRegistry REGISTRY = new PrometheusRegistry();
    private static final Counter RECORDS = counter("records", "Records from Kafka that the sink is done with.");
    private static final Counter DELIVERED =
            counter("delivered", "Points that InfluxDB took, or requests that a receiver took.");
    private static final Counter REJECTED =
            counter("rejected", "Records, points or alerts that went to the rejected topic.");
    private static final Counter FAILURES = counter("failures", "Writes and requests that failed.");

    private final String sink;

    /** Starts the sink's counters at 0, so that their first rise shows. */
    public SinkMetrics(String sink) {
        this.sink = sink;
        Stream.of(RECORDS, DELIVERED, REJECTED, FAILURES).forEach(counter -> counter.initLabelValues(sink));
    }

    /** All counters in Prometheus's text format. */
    public static String scrape() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, REGISTRY.scrape());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(UTF_8);
    }

    public void batchDone(int records, int rejections) {
        RECORDS.labelValues(sink).inc(records);
        REJECTED.labelValues(sink).inc(rejections);
    }

    public void delivered(int count) {
        DELIVERED.labelValues(sink).inc(count);
    }

    public void failed() {
        FAILURES.labelValues(sink).inc();
    }

    private static Counter counter(String name, String help) {
        return Counter.builder()
                .name("pgtremor_sink_" + name)
                .help(help)
                .labelNames("sink")
                .withoutExemplars()
                .register(REGISTRY);
    }
}
