package dev.pgtremor.core.txlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Payload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LogTest {
    private static final long START_US = 1_700_000_000_000_000L;

    @Property(seed = "11", tries = 20_000)
    void whateverTheQuickReaderTakesThePlainOneReadsTheSame(@ForAll long seed) {
        Random random = new Random(seed);
        long client = Long.parseLong(digits(random, 5));
        StringBuilder line = new StringBuilder(client + " " + digits(random, 15) + " " + digits(random, 8) + " "
                + digits(random, 3) + " 17" + (10_000_000 + random.nextInt(80_000_000)) + " " + digits(random, 6));
        IntStream.range(0, random.nextInt(3)).forEach(i -> line.append(' ').append(digits(random, 7)));
        // A sound line before it leaves the reader expecting those widths.
        String before = random.nextBoolean() ? line + "\n" : "";
        int damages = random.nextInt(3);
        for (int i = 0; i < damages; i++) {
            int at = random.nextInt(line.length());
            line.replace(
                    at,
                    at + random.nextInt(2),
                    List.of("", " ", "-", ":", "/", "\u00fa", "1234", "123456789")
                            .get(random.nextInt(8)));
        }
        String text = before + line + (random.nextBoolean() ? "\n" : "\r\n");
        LogOrder quickOrder = after(client);
        LogSums quick = new LogSums();

        int next = new QuickRows((text + "9".repeat(QuickRows.OVERRUN)).getBytes(ISO_8859_1), quickOrder)
                .add(0, text.length(), Long.MAX_VALUE, quick);

        if (next > before.length() || damages == 0) {
            LogRow row = new LogRow();
            LogOrder plainOrder = after(client);
            LogSums plain = new LogSums();
            assertThat(next).as(text).isEqualTo(text.length());
            for (String each : text.lines().toList()) {
                assertThat(PlainRows.read(each, row)).as(text).isTrue();
                plain.add(row, plainOrder.stride(row.client, row.number, row.timeUs));
            }
            assertThat(figures(quick)).as(text).isEqualTo(figures(plain));
        }
    }

    /** A space before each line sends it the plain way. Twelve thousand lines a second are shared among the cores. */
    @Property(seed = "14", tries = 4)
    void busyLogsWithOddLinesGiveTheSameTheQuickWayAsThePlainWay(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<String> logs = IntStream.range(0, 3)
                .mapToObj(thread -> IntStream.range(0, 15_000)
                        .mapToObj(i -> random.nextInt(3000) == 0
                                ? "torn 12"
                                : (4 * thread + i % 4) + " " + i / 4 + " "
                                        + (random.nextInt(3000) == 0 ? "failed" : digits(random, 6)) + " 0 "
                                        + (START_US / 1_000_000 + i / 4000) + " " + i % 4000 * 250)
                        .collect(joining("\n", "", "\n")))
                .toList();
        List<Long> quickDoubts = new ArrayList<>();
        List<Long> plainDoubts = new ArrayList<>();

        List<Payload> quick = merged(logs, (line, message) -> quickDoubts.add(line));
        List<Payload> plain =
                merged(logs.stream().map(log -> log.indent(1)).toList(), (line, message) -> plainDoubts.add(line));

        assertThat(quick).hasSizeGreaterThan(8).isEqualTo(plain);
        assertThat(quickDoubts).isNotEmpty().isEqualTo(plainDoubts);
    }

    @Test
    void percentilesOverThreadsAreThoseOfAllTransactions() throws IOException {
        Random random = new Random(3);
        long[] latenciesUs = random.doubles(30_000)
                .mapToLong(draw -> Math.round(200 / Math.pow(draw, 0.7)))
                .toArray();

        List<Payload> payloads = merged(logs(latenciesUs, 3));

        Arrays.sort(latenciesUs);
        Latencies run = (Latencies) payloads.get(payloads.size() - 2);
        assertThat(run.count()).isEqualTo(30_000);
        assertThat(run.maxMs()).isEqualTo(latenciesUs[29_999] / 1000.0);
        Map.of(14_999, run.p50Ms(), 28_499, run.p95Ms(), 29_699, run.p99Ms(), 29_969, run.p999Ms())
                .forEach((rank, ms) -> assertThat(ms * 1000 / latenciesUs[rank]).isBetween(0.999, 1.001));
    }

    @Property(seed = "12", tries = 30)
    void aLogThatGrowsInAnyStepsGivesTheSameAsAWholeOne(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<String> logs = logs(random.longs(5000, 100, 900).toArray(), 2);
        List<PipedOutputStream> files = List.of(new PipedOutputStream(), new PipedOutputStream());
        List<LogReader> readers = new ArrayList<>();
        for (PipedOutputStream file : files) {
            readers.add(reader(new PipedInputStream(file, 1 << 20) {
                @Override
                public synchronized int read(byte[] into, int offset, int length) throws IOException {
                    return available() == 0 ? -1 : super.read(into, offset, length);
                }
            }));
        }
        List<Payload> payloads = new ArrayList<>();
        LogMerger merger = new LogMerger(readers, 0, payloads::add);

        int[] written = new int[2];
        while (written[0] < logs.get(0).length() || written[1] < logs.get(1).length()) {
            int thread = random.nextInt(2);
            int count = Math.min(random.nextInt(9000), logs.get(thread).length() - written[thread]);
            files.get(thread)
                    .write(logs.get(thread)
                            .substring(written[thread], written[thread] += count)
                            .getBytes(UTF_8));
            merger.advance();
        }
        assertThat(payloads).isNotEmpty();
        payloads.add(merger.finish());

        assertThat(payloads).isEqualTo(merged(logs));
    }

    @Property(seed = "13", tries = 300)
    void aDamagedLogNeverThrowsAndNeverYieldsNaNOrANegativeCount(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        String whole = Recordings.text("formats/"
                + List.of(
                                "pg18/txlog/pgbench_log.20364",
                                "pg18/txlog-skipped/pgbench_log.20381",
                                "pg18/aggregate-rate/pgbench_log.20429",
                                "pg9.6/aggregate/pgbench_log.9862")
                        .get(random.nextInt(4)));
        StringBuilder text = new StringBuilder(whole.substring(0, Math.min(whole.length(), 2000)));
        for (int i = 0; i < 6; i++) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(3),
                    List.of("", " ", "\n", "0", "9", "9".repeat(20), "-").get(random.nextInt(7)));
        }

        assertThat(merged(List.of(text.toString())))
                .allSatisfy(payload -> assertThat(new String(Codec.encode(payload), UTF_8))
                        .doesNotContain("\"NaN\"", "Infinity\"", "\":-"));
    }

    /** A transaction ends each millisecond, on one thread after the other. */
    private static List<String> logs(long[] latenciesUs, int threads) {
        return IntStream.range(0, threads)
                .mapToObj(thread -> IntStream.iterate(thread, i -> i < latenciesUs.length, i -> i + threads)
                        .mapToObj(i -> thread + " " + i / threads + " " + latenciesUs[i] + " 0 "
                                + (START_US / 1_000_000 + i / 1000) + " " + i % 1000 * 1000 + "\n")
                        .collect(joining()))
                .toList();
    }

    private static List<Payload> merged(List<String> logs) throws IOException {
        return merged(logs, (line, message) -> {});
    }

    private static List<Payload> merged(List<String> logs, LogReader.Doubts doubts) throws IOException {
        List<Payload> payloads = new ArrayList<>();
        payloads.add(new LogMerger(
                        logs.stream()
                                .map(log -> new LogReader(new ByteArrayInputStream(log.getBytes(UTF_8)), doubts))
                                .toList(),
                        0,
                        payloads::add)
                .finish());
        return payloads;
    }

    private static LogReader reader(InputStream in) {
        return new LogReader(in, (line, message) -> {});
    }

    private static String digits(Random random, int most) {
        return random.ints(1 + random.nextInt(most), 0, 10)
                .mapToObj(String::valueOf)
                .collect(joining());
    }

    /** With the client known at number 0, its next stride shows both of those columns. */
    private static LogOrder after(long client) {
        LogOrder order = new LogOrder();
        order.stride(client, 0, 0);
        return order;
    }

    private static List<Object> figures(LogSums sums) {
        sums.settle();
        return Arrays.asList(
                sums.rows, sums.strides, sums.latestUs, sums.maxUs, sums.latencyMs(), sums.lagMs(), sums.rateLimited());
    }
}
