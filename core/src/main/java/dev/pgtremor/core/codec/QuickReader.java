package dev.pgtremor.core.codec;

import static dev.pgtremor.core.codec.JsonCursor.literal;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the events that come every second, laid out exactly as {@link Codec} writes them. With Jackson's data binding in
 * its place, {@code replay} is over a quarter slower. Any other input goes to data binding, and a property test holds the
 * two equal.
 */
final class QuickReader {
    private static final byte[] RUN = literal("{'v':1,'run':'");
    private static final byte[] SEQ = literal("','seq':");
    private static final byte[] TIME = literal(",'time_ms':");
    private static final byte[] SOURCE = literal(",'source':'");
    private static final byte[] EXPERIMENT = literal("','experiment':'");
    private static final byte[] VARIANT = literal("','variant':'");
    private static final byte[] TYPE = literal("','data':{'type':'");
    private static final byte[] END = literal("}}");

    private static final byte[] INTERVAL = literal("interval','from_s':");
    private static final byte[] TO = literal(",'to_s':");
    private static final byte[] TPS = literal(",'tps':");
    private static final byte[] LATENCY = literal(",'latency_ms':");
    private static final byte[] STDDEV = literal(",'stddev_ms':");
    private static final byte[] PERCENTILE_MS = literal(",'percentile_ms':");
    private static final byte[] PERCENTILE = literal(",'percentile':");
    private static final byte[] UNLIMITED = literal(",'rate_limited':false");
    private static final byte[] LIMITED = literal(",'rate_limited':true");
    private static final byte[] LAG = literal(",'lag_ms':");
    private static final byte[] FAILED = literal(",'failed':");
    private static final byte[] SKIPPED = literal(",'skipped':");
    private static final byte[] RETRIED = literal(",'retried':");
    private static final byte[] RETRIES = literal(",'retries':");
    private static final byte[] THREADS = literal(",'threads':");

    private static final byte[] SERVER = literal("server','values':{");
    private static final byte[] HOST = literal("host','values':{");
    private static final byte[] WAITS = literal("waits','backends':{");
    private static final byte[] LOOKS = literal(",'looks':");
    private static final byte[] PEAKS = literal(",'peaks':{");
    private static final byte[] LONGEST = literal(",'longest_ms':{");

    private static final FiguresReader<Double> SERVER_VALUES = new FiguresReader<>(JsonCursor::decimal);
    private static final FiguresReader<Double> HOST_VALUES = new FiguresReader<>(JsonCursor::decimal);
    private static final FiguresReader<Double> BACKENDS = new FiguresReader<>(JsonCursor::decimal);
    private static final FiguresReader<Integer> COUNTS = new FiguresReader<>(count -> Math.toIntExact(count.whole()));

    private final JsonCursor json;

    private QuickReader(byte[] json) {
        this.json = new JsonCursor(json);
    }

    static boolean begins(byte[] json) {
        return new JsonCursor(json).skip(RUN);
    }

    /** Returns null for any other input. */
    static @Nullable Event read(byte[] json) {
        try {
            return new QuickReader(json).event();
        } catch (IllegalArgumentException | ArithmeticException outOfRange) {
            return null;
        }
    }

    private @Nullable Event event() {
        String run = json.must(RUN).text();
        long seq = json.must(SEQ).whole();
        long timeMs = json.must(TIME).whole();
        String source = json.must(SOURCE).text();
        String experiment = json.must(EXPERIMENT).text();
        String variant = json.must(VARIANT).text();
        Payload data = json.must(TYPE).failed() ? null : payload();
        return data != null && json.must(END).done()
                ? new Event(run, seq, timeMs, source, experiment, variant, data)
                : null;
    }

    private @Nullable Payload payload() {
        if (json.skip(INTERVAL)) {
            return interval();
        }
        if (json.skip(SERVER)) {
            return new ServerSample(SERVER_VALUES.read(json));
        }
        if (json.skip(HOST)) {
            return new HostSample(HOST_VALUES.read(json));
        }
        return json.skip(WAITS)
                ? new WaitSample(BACKENDS.read(json), small(LOOKS), counts(PEAKS), counts(LONGEST))
                : null;
    }

    private Interval interval() {
        return new Interval(
                json.decimal(),
                json.must(TO).decimal(),
                json.must(TPS).decimal(),
                decimal(LATENCY),
                decimal(STDDEV),
                decimal(PERCENTILE_MS),
                small(PERCENTILE),
                !json.skip(UNLIMITED) && !json.must(LIMITED).failed(),
                decimal(LAG),
                whole(FAILED),
                whole(SKIPPED),
                whole(RETRIED),
                whole(RETRIES),
                small(THREADS));
    }

    private @Nullable Map<String, Integer> counts(byte[] name) {
        return json.skip(name) ? COUNTS.read(json) : null;
    }

    private @Nullable Double decimal(byte[] name) {
        return json.skip(name) ? json.decimal() : null;
    }

    private @Nullable Integer small(byte[] name) {
        return json.skip(name) ? Math.toIntExact(json.whole()) : null;
    }

    private @Nullable Long whole(byte[] name) {
        return json.skip(name) ? json.whole() : null;
    }
}
