package dev.pgtremor.transport;

import static java.util.Map.entry;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Where Kafka is, and how its clients are tuned. Its text form shows the address alone.
 *
 * @param properties the user's own for every client, such as those of TLS and SASL; they may hold secrets
 */
public record KafkaSettings(String bootstrapServers, Map<String, String> properties) {
    /** The guarantees rest on these, so the user's are left out. A file that other programs share may well set them. */
    private static final Pattern OURS = Pattern.compile(
            "bootstrap\\.servers|acks|retries|enable\\.(idempotence|auto\\.commit)|auto\\.offset\\.reset|transactional\\.id"
                    + "|max\\.in\\.flight.*|group\\..*|client\\.id|partitioner\\..*|compression\\..*|(key|value)\\..*");
    /** Short, since every caller has a loop of its own that retries, and may find Kafka at another address by then. */
    private static final String TIMEOUT_MS = "5000";

    public KafkaSettings {
        properties = Map.copyOf(properties);
    }

    public KafkaSettings(String bootstrapServers) {
        this(bootstrapServers, Map.of());
    }

    @Override
    public String toString() {
        return bootstrapServers;
    }

    boolean encrypted() {
        return properties
                .getOrDefault("security.protocol", "")
                .toUpperCase(Locale.ROOT)
                .contains("SSL");
    }

    public Properties admin() {
        return with(Map.of("default.api.timeout.ms", TIMEOUT_MS, "request.timeout.ms", TIMEOUT_MS));
    }

    public Properties producer() {
        return with(Map.ofEntries(
                entry("acks", "all"),
                entry("enable.idempotence", "true"),
                // A partition that is just opening can refuse a first request and accept the second, after which it
                // never takes the first (KAFKA-15591).
                entry("max.in.flight.requests.per.connection", "1"),
                // Long enough for the events of one moment to share a request, and too short for anyone to notice.
                entry("linger.ms", "5"),
                entry("batch.size", "131072"),
                entry("compression.type", "lz4"),
                entry("buffer.memory", "8388608"),
                entry("max.block.ms", TIMEOUT_MS),
                entry("request.timeout.ms", TIMEOUT_MS),
                entry("delivery.timeout.ms", "15000")));
    }

    public Properties consumer() {
        return with(Map.ofEntries(
                entry("enable.auto.commit", "false"),
                entry("auto.offset.reset", "earliest"),
                entry("allow.auto.create.topics", "false"),
                // The broker answers as soon as there is a record, so a long wait only saves idle round trips.
                entry("fetch.max.wait.ms", "5000"),
                entry("max.poll.records", "5000")));
    }

    private Properties with(Map<String, String> own) {
        Properties all = new Properties();
        all.putAll(
                Map.of("bootstrap.servers", bootstrapServers, "enable.metrics.push", "false", "metric.reporters", ""));
        all.putAll(own);
        properties.forEach((name, value) -> {
            if (!OURS.matcher(name).matches()) {
                all.put(name, value);
            }
        });
        // A client refuses to start if a request may take longer than the call that it is a part of.
        long requestMs =
                Long.parseLong(all.getProperty("request.timeout.ms", "0").strip());
        for (String whole : List.of("default.api.timeout.ms", "delivery.timeout.ms")) {
            if (own.containsKey(whole)
                    && !properties.containsKey(whole)
                    && properties.containsKey("request.timeout.ms")) {
                all.put(whole, String.valueOf(3 * requestMs));
            }
        }
        return all;
    }
}
