package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** One kind of receiver's way of being told. */
public interface Channel {
    /** By the name that the settings use. */
    static Map<String, Channel> byType() {
        return Map.of("slack", new Slack(), "alertmanager", new Alertmanager(), "webhook", new Webhook());
    }

    /** The JSON of each request that tells these alerts. As a digest, they take as few as they can. */
    List<JsonNode> bodies(List<Alert> alerts, boolean digest, Instant now);

    default URI endpoint(URI configured) {
        return configured;
    }

    /** The least time between two requests. */
    default Duration pace() {
        return Duration.ZERO;
    }

    /** Whether it keeps state and groups alerts itself: it then needs reminders of what still fires, and no digests. */
    default boolean stateful() {
        return false;
    }
}
