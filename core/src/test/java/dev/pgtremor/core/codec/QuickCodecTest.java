package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.WaitSample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class QuickCodecTest {
    @Property(seed = "21", tries = 5000)
    void theQuickWriterWritesWhatBindingWrites(@ForAll long seed) {
        Event event = event(new Random(seed));

        assertThat(QuickWriter.write(event.data())).isEqualTo(Binding.write(event.data()));
    }

    @Property(seed = "22", tries = 10_000)
    void whateverTheQuickReaderTakesBindingReadsTheSame(@ForAll long seed) throws UnreadableException {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(
                new String(Binding.write(random.nextBoolean() ? event(random) : sample(random)), UTF_8));
        for (int i = random.nextInt(3); i > 0; i--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(2),
                    List.of("", "0", "9999999", "-", ".", "\"", " ", "e1", "E", ",", "}")
                            .get(random.nextInt(11)));
        }
        byte[] json = text.toString().getBytes(UTF_8);

        Event quick = QuickReader.read(json);

        assertThat(quick == null ? null : Binding.read(json, Event.class)).isEqualTo(quick);
    }

    @Property(seed = "23", tries = 500)
    void summariesAndLabelsAreWrittenAsBindingWritesThem(@ForAll long seed) {
        Random random = new Random(seed);
        Supplier<String> word = () ->
                List.of("8", "0.000001", "-2.5", "007", "1e3", "<a b>", "").get(random.nextInt(7));
        Supplier<Double> figure = () -> random.nextBoolean() ? random.nextDouble(1e8) : null;
        Parameters parameters =
                random.nextBoolean() ? Parameters.NONE : Parameters.of(Map.of("b", word.get(), "a", word.get()));

        for (Object value : List.of(
                new Labels(
                        word.get(),
                        word.get(),
                        random.nextBoolean() ? word.get() : null,
                        random.nextBoolean(),
                        parameters),
                new Summary(
                        random.nextBoolean() ? "pgbench" : null,
                        word.get(),
                        parameters,
                        figure.get(),
                        5L,
                        random.nextBoolean() ? 0L : null,
                        figure.get(),
                        figure.get(),
                        figure.get(),
                        figure.get(),
                        figure.get(),
                        figure.get(),
                        95))) {
            assertThat(QuickWriter.write(value)).isEqualTo(Binding.write(value));
        }
    }

    @Test
    void realProgressLinesTakeTheQuickWay() {
        assertThat(Recordings.WITH_FAULTS.stream()
                        .flatMap(name -> Recordings.faultEvents(name).stream())
                        .filter(event -> event.data() instanceof Interval))
                .isNotEmpty()
                .allSatisfy(event ->
                        assertThat(QuickReader.read(Binding.write(event))).isEqualTo(event));
    }

    @Property(seed = "25", tries = 1000)
    void samplesTakeTheQuickWay(@ForAll long seed) {
        Event event = sample(new Random(seed));

        assertThat(QuickReader.read(Binding.write(event))).isEqualTo(event);
    }

    private static Event sample(Random random) {
        Map<String, Double> figures = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            figures.put(
                    "Lock:" + random.nextInt(99),
                    random.nextBoolean() ? random.nextInt(9999) / 100.0 : Math.pow(10, random.nextDouble(-6, 12)));
            counts.put("IO:" + random.nextInt(99), random.nextInt(99));
        }
        List<Payload> kinds = List.of(
                new ServerSample(figures),
                new HostSample(figures),
                new WaitSample(figures),
                new WaitSample(figures, 10, counts, counts));
        return new Event("run-1", 7, random.nextLong(1L << 42), "server", "e", "v", kinds.get(random.nextInt(4)));
    }

    private static Event event(Random random) {
        Supplier<Double> figure = () -> random.nextInt(40) == 0
                ? Math.pow(10, random.nextDouble(-5, 9))
                : Math.rint(Math.pow(10, random.nextDouble(-1, 10))) / 1000;
        Supplier<Double> optional = () -> random.nextBoolean() ? figure.get() : null;
        Supplier<Long> count = () -> random.nextBoolean() ? random.nextLong(99_999) : null;
        double fromS = figure.get();
        return new Event(
                "run-1",
                random.nextInt(9999),
                random.nextLong(1L << 42),
                "client",
                "e",
                List.of("plain", "plain", "plain", "a\"b", "größer", "a\n").get(random.nextInt(6)),
                new Interval(
                        fromS,
                        Math.ceil(fromS),
                        figure.get(),
                        optional.get(),
                        optional.get(),
                        optional.get(),
                        random.nextBoolean() ? 95 : null,
                        random.nextBoolean(),
                        optional.get(),
                        count.get(),
                        count.get(),
                        count.get(),
                        count.get(),
                        random.nextBoolean() ? 8 : null));
    }
}
