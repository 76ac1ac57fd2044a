package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Summary;
import org.jspecify.annotations.Nullable;

/**
 * Writes what the id of an imported run is hashed from. That would be the only reason for {@code compare} to load Jackson's
 * data binding, which makes it a quarter slower. A property test holds the bytes equal to those of data binding.
 */
final class QuickWriter {
    private final StringBuilder json = new StringBuilder(256).append("{\"v\":1");
    private boolean failed;

    private QuickWriter() {}

    /** Returns null for any other type, and for text that needs escaping. */
    static byte @Nullable [] write(Object value) {
        QuickWriter writer = new QuickWriter();
        if (value instanceof Interval interval) {
            writer.interval(interval);
        } else if (value instanceof Summary summary) {
            writer.summary(summary);
        } else if (value instanceof Labels labels
                && labels.criteria() == null
                && labels.build() == null
                && labels.block() == null) {
            writer.labels(labels);
        } else {
            return null;
        }
        return writer.failed ? null : writer.json.append('}').toString().getBytes(ISO_8859_1);
    }

    private void interval(Interval interval) {
        text("type", "interval");
        decimal("from_s", interval.fromS());
        decimal("to_s", interval.toS());
        decimal("tps", interval.tps());
        decimal("latency_ms", interval.latencyMs());
        decimal("stddev_ms", interval.stddevMs());
        decimal("percentile_ms", interval.percentileMs());
        whole("percentile", interval.percentile());
        name("rate_limited").append(interval.rateLimited());
        decimal("lag_ms", interval.lagMs());
        whole("failed", interval.failed());
        whole("skipped", interval.skipped());
        whole("retried", interval.retried());
        whole("retries", interval.retries());
        whole("threads", interval.threads());
    }

    private void summary(Summary summary) {
        text("type", "summary");
        text("tool", summary.tool());
        text("tool_version", summary.toolVersion());
        parameters("parameters", summary.parameters());
        decimal("duration_s", summary.durationS());
        whole("transactions", summary.transactions());
        whole("failed", summary.failed());
        decimal("tps", summary.tps());
        decimal("tps_with_connecting", summary.tpsWithConnecting());
        decimal("connect_ms", summary.connectMs());
        decimal("latency_ms", summary.latencyMs());
        decimal("stddev_ms", summary.stddevMs());
        decimal("percentile_ms", summary.percentileMs());
        whole("percentile", summary.percentile());
    }

    private void labels(Labels labels) {
        text("experiment", labels.experiment());
        text("variant", labels.variant());
        text("revision", labels.revision());
        name("as_baseline").append(labels.asBaseline());
        parameters("params", labels.params());
    }

    private void parameters(String name, Parameters parameters) {
        name(name).append('{');
        parameters.values().forEach((key, value) -> {
            if (parameters.number(key) == null) {
                text(plain(key), value);
            } else {
                name(plain(key)).append(value);
            }
        });
        json.append('}');
    }

    private void text(String name, @Nullable String value) {
        if (value != null) {
            name(name).append('"').append(plain(value)).append('"');
        }
    }

    private void decimal(String name, @Nullable Double value) {
        if (value != null) {
            failed |= !Double.isFinite(value);
            Figures.append(name(name), value);
        }
    }

    private void whole(String name, @Nullable Number value) {
        if (value != null) {
            name(name).append(value.longValue());
        }
    }

    private StringBuilder name(String name) {
        return json.append(json.charAt(json.length() - 1) == '{' ? "\"" : ",\"")
                .append(name)
                .append("\":");
    }

    private String plain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            failed |= letter < ' ' || letter > '~' || letter == '"' || letter == '\\';
        }
        return text;
    }
}
