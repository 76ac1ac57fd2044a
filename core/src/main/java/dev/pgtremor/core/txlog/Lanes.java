package dev.pgtremor.core.txlog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Sums one interval of several logs on several cores. It takes only usual lines, and leaves the others to the caller. */
final class Lanes {
    /** Fewer rows are read sooner than another thread wakes. */
    static final long FEWEST_ROWS = 10_000;

    private final List<LogSums> lanes;

    Lanes(int count) {
        lanes = Stream.generate(LogSums::new).limit(count).toList();
    }

    void add(List<LogReader> logs, long untilUs, LogSums sums) throws IOException {
        AtomicInteger next = new AtomicInteger();
        try {
            lanes.parallelStream().forEach(lane -> {
                for (int i = next.getAndIncrement(); i < logs.size(); i = next.getAndIncrement()) {
                    try {
                        logs.get(i).addUsual(untilUs, lane);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        lanes.forEach(lane -> lane.moveTo(sums));
    }
}
