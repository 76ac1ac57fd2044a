package dev.pgtremor.sinks.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Formats alerts for one kind of receiver. */
public interface Channel {
    /** Every channel, by the type that a receiver has in the settings. */
    static Map<String, Channel> byType() {
        return Map.of("slack", new Slack(), "alertmanager", new Alertmanager(), "webhook", new Webhook());
    }

    /**
     * Returns the JSON body of each request that delivers these alerts.
     *
     * @param digest whether to use as few requests as possible
     * @param now the time of this attempt; a retry asks for the bodies again
     */
    List<JsonNode> bodies(List<Alert> alerts, boolean digest, Instant now);

    default URI endpoint(URI configured) {
        return configured;
    }

    /** The same channel for a receiver that notifies only at this interval. Most notify at once, and ignore it. */
    default Channel withGroupInterval(Duration groupInterval) {
        return this;
    }

    /** The same channel for alerts that are sent once, by a command that then ends. */
    default Channel withoutReminders() {
        return this;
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
