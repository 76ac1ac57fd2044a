package dev.pgtremor.cli;

import static dev.pgtremor.cli.Browser.HOSTILE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.dashboards.PageServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** The reports and the empty page, in a browser. {@link LiveRunsIT} and {@link RestartIT} watch the live page. */
@Shared.UsesBrowser
class PageIT {
    private final Product product;
    private final Browser browser;

    PageIT(Browser browser, @TempDir Path home) {
        product = new Product(home);
        this.browser = browser;
    }

    @Test
    void aPageWithoutRunsSaysSo() throws IOException {
        try (PageServer page = new PageServer(0, Flux.never(), run -> Flux.never())) {
            browser.open(page.url());

            browser.awaitText("No runs yet");
            browser.leave();
        }
    }

    @Test
    void aRunsReportShowsItsPauseAndItsLabelAsText() throws IOException {
        product.record(PipedRun.TEXT, "--variant", HOSTILE).succeeds();

        assertRenders("run", "(?s)" + Pattern.quote(HOSTILE) + ".*paused 533 ms", true, "last");
    }

    @Test
    void aRecurringFindingLeadsAndOpensUpToItsParts() throws IOException {
        assertRenders(
                "recurring",
                "pauses of about 400 ms, every 10 s, 6 times",
                true,
                product.file("pauses.log", ProgressLog.pausingSince(1_700_000_000)));
        assertThat(browser.script("return document.body.innerText")).asString().doesNotContain("58–59 s");

        browser.script("document.querySelector('summary').click()");

        browser.awaitText("58–59 s");
    }

    @Test
    void theServersLogStandsBesideItsFindingAndStaysText() throws IOException {
        ServerLog entry = new ServerLog(ServerLog.Kind.LOCK_WAIT, "LOG", "process 5 still waiting for " + HOSTILE);
        List<Event> events = new SampledRun()
                .steady(12)
                .seeing("Lock:relation=8")
                .pause()
                .add(Event.SERVER_LOG, entry)
                .seeing("")
                .steady(8)
                .add(Event.SERVER_LOG, new ServerLog(ServerLog.Kind.CHECKPOINT, "LOG", "checkpoint starting: time"))
                .steady(8)
                .ended();
        String archive = events.stream()
                .map(event -> new String(Codec.encode(event), UTF_8) + "\n")
                .collect(joining());

        assertRenders(
                "log",
                "(?s)paused.*" + Pattern.quote(entry.line()) + ".*2 entries",
                true,
                product.file("run.jsonl", archive));
        browser.script("document.querySelector('summary').click()");

        browser.awaitText("checkpoint starting: time");
    }

    @Test
    void aSweepsReportShowsItsVerdictAndItsCurve() throws IOException {
        assertRenders(
                "sweep",
                "(?s)−60.6%.*Throughput by scale",
                true,
                study("threshold-sweep.txt"),
                "--baseline=thres=0",
                "--candidate=thresh=10");
    }

    @Test
    void aHistorysReportShowsWhereItsLevelChanged() throws IOException {
        Nights.archive(product.home, "nightly");
        Nights.addABadNight(product.home, "nightly");

        assertRenders(
                "history",
                "(?s)History of master.*since revision " + Pattern.quote(Nights.SLOWER)
                        + ".*not yet proven.*Throughput by revision",
                true,
                "nightly");
    }

    @Test
    void aSeriesReportSaysWhyItsRunsDiffer() throws IOException {
        assertRenders(
                "why",
                "(?s)waited on Lock:relation.*likely cause: lock",
                false,
                Path.of("../core/src/test/resources/recordings/archives/three-locked-runs")
                        .toAbsolutePath()
                        .toString());
    }

    @Test
    void aSeriesReportShowsItsFluctuation() throws IOException {
        assertRenders("series", "36.3%", false, study("kernel-3.2-a.txt"));
    }

    @Test
    void aReportDoesNotOverwriteAFileOfAnotherKind() throws IOException {
        product.record(ProgressLog.steady(1000)).succeeds();

        assertThat(product.run("report", "last", "-o", study("threshold-sweep.txt"))
                        .exitStatus())
                .isEqualTo(2);
    }

    private String study(String name) throws IOException {
        return product.file(name, String.join("\n", Runs.study(name)));
    }

    /** The report renders from a file with no network, in both colour schemes, and on a phone. */
    private void assertRenders(String name, String text, boolean withCharts, String... inputs) throws IOException {
        Path report = product.folder.resolve(name + ".html");
        product.run(Product.words(List.of("report"), inputs, "-o", report.toString()))
                .succeeds();

        browser.open(report.toUri().toString());
        browser.awaitText(text);
        browser.screenshot(name);
        Object light = browser.script("return getComputedStyle(document.body).backgroundColor");

        browser.assertFitsAPhone(name + "-phone", "dark");
        assertThat(browser.script("return getComputedStyle(document.body).backgroundColor"))
                .isNotEqualTo(light);
        assertThat(browser.script("return [performance.getEntriesByType('resource').length, typeof x]"))
                .isEqualTo(List.of(0L, "undefined"));
        assertThat(browser.script("return document.querySelectorAll('canvas').length > 0"))
                .isEqualTo(withCharts);
        assertThat(browser.errors()).isEmpty();
    }
}
