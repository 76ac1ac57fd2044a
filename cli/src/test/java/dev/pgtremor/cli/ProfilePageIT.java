package dev.pgtremor.cli;

import static dev.pgtremor.cli.Browser.HOSTILE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.experiments.Conclusions;
import dev.pgtremor.core.profiles.Stacks;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.dashboards.PageServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** A recorded, profiled and paired study whose candidate hashes a longer text, in a browser. */
@Shared.UsesBrowser
class ProfilePageIT {
    static final Path STUDY = Path.of("../core/src/test/resources/recordings/archives/paired-hashing")
            .toAbsolutePath();

    private static final String FRAME =
            "[...document.querySelectorAll('.flame div')].find(frame => frame.textContent === '%s')";

    private final Product product;
    private final Browser browser;

    ProfilePageIT(Browser browser, @TempDir Path home) {
        product = new Product(home);
        this.browser = browser;
    }

    static long samples() throws IOException {
        return runs().values().stream()
                .flatMap(List::stream)
                .mapToLong(event -> event.data() instanceof Profile profile ? profile.samples() : 0)
                .sum();
    }

    @Test
    void aReportShowsTheBlocksAndCostsThatAddUpAndFitsAPhone() throws IOException {
        openReport(STUDY.toString());

        browser.awaitText("(?s)paired.*Where a transaction’s time goes.*Blocks.*Statements.*Functions.*hash_bytes");
        assertThat(browser.script("return document.querySelectorAll('.dense tbody tr').length"))
                .isEqualTo(runs().size() / 2L);
        List<?> changes = (List<?>) browser.script("""
                return [...document.querySelectorAll('.summed tbody td:nth-child(4)')]
                    .map(cell => Number(cell.textContent.replace('−', '-').replace(',', '')))""");
        double total = ((Number) changes.get(changes.size() - 1)).doubleValue();
        assertThat(total).isPositive();
        assertThat(changes.stream()
                                .mapToDouble(change -> ((Number) change).doubleValue())
                                .sum()
                        - total)
                .isCloseTo(total, within(0.02 * total));
        browser.screenshot("costs");

        browser.assertFitsAPhone("costs-phone", "dark");
        assertThat(browser.script("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void theLivePageFetchesAVerdictsFlameGraphWhichZoomsAndSearches() throws IOException {
        Map<String, List<Event>> runs = runs();
        List<RunResult> results = runs.values().stream()
                .map(events -> Recordings.report(events).result())
                .toList();
        String experiment = results.get(0).experiment();
        Flux<Snapshot> snapshots = Flux.concat(
                Flux.fromIterable(results),
                Flux.fromIterable(Conclusions.of(experiment, results, "baseline")),
                Flux.never());
        try (PageServer page = new PageServer(0, snapshots, run -> Flux.fromIterable(runs.get(run)))) {
            browser.open(page.url() + "/#/experiment/" + experiment);
            browser.awaitText("Differential flame graph");

            search("SH_BYTES");
            browser.script("document.querySelector('[data-found]').click()");
            search("");
            assertThat(browser.script("return " + FRAME.formatted("hash_bytes") + ".style.width"))
                    .isEqualTo("100%");
            browser.awaitText("hash_bytes: [\\d.]+ → [\\d.]+ µs \\(\\+");

            browser.script(FRAME.formatted("all") + ".click()");
            assertThat(browser.script("return " + FRAME.formatted("[kernel]") + " !== undefined"))
                    .isEqualTo(true);
            search("(");
            browser.awaitText("No frame has that name");
            assertThat(browser.errors()).isEmpty();
            browser.leave();
        }
    }

    @Test
    void overSeveralPointsCostsAndFunctionsAreGivenInPercentAlone() throws IOException {
        openReport(STUDY.toString());
        browser.awaitText("CPU µs");

        browser.script("""
                const {points} = state.overview.verdicts[0].comparison;
                points.push({...points[0], parameters: {...points[0].parameters, clients: 64}});
                render()""");

        browser.awaitText("(?s)server CPU\\s+\\+[\\d.]+%.*Functions.*over the 2 points.*hash_bytes\\s+\\+[\\d.]+%");
        assertThat(browser.text()).doesNotContain("CPU µs", "in all", "NaN");
        browser.assertFitsAPhone("costs-in-percent-phone", "light");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aSymbolStaysText() throws IOException {
        String archive = runs().values().iterator().next().stream()
                .map(event -> new String(Codec.encode(withHostileSymbols(event)), UTF_8) + "\n")
                .collect(joining());

        openReport(product.file("run.jsonl", archive));

        browser.awaitText(
                "(?s)Busiest functions.*" + Pattern.quote(HOSTILE) + ".*Flame graph.*" + Pattern.quote(HOSTILE));
        assertThat(browser.script("return typeof x")).isEqualTo("undefined");
        assertThat(browser.errors()).isEmpty();
    }

    private static Event withHostileSymbols(Event event) {
        if (!(event.data() instanceof Profile real)) {
            return event;
        }
        Map<String, Long> stacks = Stacks.merged(real.stacks(), stack -> "__proto__;constructor;" + HOSTILE);
        Profile renamed = new Profile(real.fromS(), real.toS(), true, real.transactions(), real.method(), stacks);
        return new Event(
                event.run(), event.seq(), event.timeMs(), event.source(), event.experiment(), event.variant(), renamed);
    }

    private void search(String text) {
        browser.script("const field = document.querySelector('input'); field.value = '" + text
                + "'; field.dispatchEvent(new Event('input'))");
    }

    private void openReport(String input) {
        Path report = product.folder.resolve("report.html");
        product.run("report", input, "-o", report.toString()).succeeds();
        browser.open(report.toUri().toString());
    }

    private static Map<String, List<Event>> runs() throws IOException {
        Map<String, List<Event>> runs = new TreeMap<>();
        try (Stream<Path> files = Files.list(STUDY)) {
            for (Path file : files.toList()) {
                try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
                    for (String line :
                            new String(in.readAllBytes(), UTF_8).lines().toList()) {
                        Event event = Codec.decode(line.getBytes(UTF_8), Event.class);
                        runs.computeIfAbsent(event.run(), absent -> new ArrayList<>())
                                .add(event);
                    }
                }
            }
        } catch (UnreadableException e) {
            throw new IOException(e);
        }
        return runs;
    }
}
