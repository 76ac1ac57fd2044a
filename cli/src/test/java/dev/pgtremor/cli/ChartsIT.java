package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the charts show, in a browser. */
@Shared.UsesBrowser
class ChartsIT {
    private static final String LEGEND =
            "[...document.querySelector('.u-legend').querySelectorAll('.u-value')].map(cell => cell.textContent)";
    private static final String RANGES =
            "[...new Set([...charts].map(({plot}) => [plot.scales.x.min, plot.scales.x.max].map(Math.round).join()))]";

    private final Browser browser;
    private final BigHome home;

    ChartsIT(Browser browser, BigHome home) {
        this.browser = browser;
        this.home = home;
    }

    @AfterEach
    void leave() {
        assertThat(browser.errors()).isEmpty();
        browser.leave();
    }

    @Test
    void bothHalvesOfABarGiveItsOwnSecond() {
        open("run/locked?from=25&to=35", "Throughput");

        for (double share : List.of(0.52, 0.58)) {
            browser.hover(".u-over", 0.1);
            browser.awaitValue(LEGEND + "[0] !== '30–31 s'", true);
            browser.hover(".u-over", share);
            browser.awaitValue(LEGEND, List.of("30–31 s", "4,000"));
        }
    }

    @Test
    void aThinnedDipKeepsItsWidthAndItsNeighboursAreCalledMeans() throws IOException {
        open("run/long?from=" + (BigHome.DIP_S - 5) + "&to=" + (BigHome.DIP_S + 5), "Throughput");

        browser.hover(".u-over", 0.45);
        browser.awaitValue(LEGEND, List.of("5,004–5,005 s", "1,000"));
        browser.screenshot("thinned");
        assertThat(browser.script("""
                const {x, averaged, lines: [{values}]} = [...charts][0].props;
                const low = x.flatMap((toS, at) => values[at] < 9990 ? [toS - x[at - 1]] : []);
                return [x.length < 6000, averaged.includes(true), low]""")).isEqualTo(List.of(true, true, List.of(1L)));
    }

    @Test
    void aSpikesOwnWaitEventIsNamedHoweverSmallItIsOverTheRun() throws IOException {
        open("run/locked", "What the backends did");

        assertThat(browser.script("return [...document.querySelectorAll('.u-label')].map(label => label.textContent)"))
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .contains("Lock:relation", "other");
        assertLegendsAreUnambiguous();
        browser.screenshot("locked");
    }

    @Test
    void aDragZoomsAllChartsAndTheAddressKeepsIt() {
        open("run/locked", "Throughput");

        browser.drag(".u-over", 0.25, 0.5);

        browser.awaitValue(RANGES, List.of("15,30"));
        browser.reload();
        browser.awaitValue(RANGES, List.of("15,30"));
        browser.click(".corner button");
        browser.awaitValue(RANGES, List.of("0,60"));
        assertThat(browser.address()).endsWith("#/run/locked");

        browser.click("a[title='Zoom in']");
        browser.awaitValue(RANGES, List.of("20,41"));
    }

    @Test
    void aFingerZoomsAndSoDoesAPinch() {
        open("run/locked", "Throughput");
        browser.screen(360, "light");
        browser.awaitValue("document.querySelector('.u-over').clientWidth < 360", true);

        browser.touch(".u-over", List.of(0.2), List.of(0.8));
        browser.awaitValue(RANGES, List.of("12,48"));

        browser.touch(".u-over", List.of(1 / 3.0, 2 / 3.0), List.of(1 / 6.0, 5 / 6.0));
        browser.awaitValue(RANGES, List.of("21,39"));
        assertThat(browser.address()).contains("?from=2");
    }

    @Test
    void aHistorysZoomNamesItsRevisions() {
        open("experiment/nightly", "by revision");

        browser.drag(".u-over", 0.3, 0.6);

        browser.awaitValue("document.querySelectorAll('.dot-link').length", 5L);
        assertThat(browser.address()).contains(BigHome.revision(3), BigHome.revision(7));
    }

    @Test
    void aCurveHasErrorBarsOfOneStandardDeviation() throws IOException {
        open("experiment/load-3", "Throughput by clients · bars are ±1 standard deviation");

        // The runs were drawn with a deviation of 4%. The cap of a bar is painted beside its point, where no line
        // passes.
        List<?> bar = (List<?>) browser.script("""
                const {plot, props: {x, lines: [, {values, errors}]}} = [...charts][0];
                const [left, top] = [plot.valToPos(x.at(-1), 'x', true) + 4, plot.valToPos(errors.at(-1)[1], 'y', true)];
                return [errors.at(-1)[1] / values.at(-1), plot.ctx.getImageData(left, Math.floor(top), 1, 1).data[3] > 0]""");
        assertThat((Double) bar.get(0)).isCloseTo(1.04, within(0.025));
        assertThat(bar.get(1)).isEqualTo(true);
        browser.screenshot("curve");
    }

    @Test
    void elevenVariantsHaveElevenColours() {
        open("experiment/many", "From run to run");

        assertThat(browser.script("""
                const swatches = [...document.querySelectorAll('.runs .swatch')];
                return new Set(swatches.map(swatch => getComputedStyle(swatch).backgroundColor)).size""")).isEqualTo(11L);
    }

    @Test
    void aRateLimitedExperimentPlotsLatency() throws IOException {
        open("experiment/limited", "(?s)% latency.*Latency in ms by rate.*each dot is a run’s latency");

        assertThat(browser.text()).doesNotContain("Throughput", "run’s tps");
        browser.screenshot("limited");
    }

    @Test
    void aTimeNamesItsZone() {
        try {
            browser.zone("Asia/Kolkata");
            open("run/night-00", "2023-11-15 03:43:\\d\\d UTC\\+5:30");
        } finally {
            browser.zone("");
        }
    }

    @Test
    void aComparisonOfTwoExperimentsKeepsItsVerdictAndTellsItsSeriesApart(@TempDir Path folder) throws Exception {
        Path report = folder.resolve("report.html");
        new ShellSession(home.folder)
                .transcriptOf(
                        List.of("pgtremor report --baseline load-1/master --candidate load-2/master -o " + report));
        browser.open(report.toUri().toString());
        browser.awaitText("(?s)Change by point.*From run to run.*load-1/master clients=1\\b");
        Object verdict = browser.script("return document.querySelector('.verdict').innerText");
        assertLegendsAreUnambiguous();

        for (String wayBack : List.of("h1 a", "main > p a", ".brand")) {
            browser.click(".runs .first a");
            browser.awaitText("The comparison");
            browser.click(wayBack);
            browser.awaitValue("document.querySelector('.verdict')?.innerText", verdict);
        }
    }

    private void open(String fragment, String text) {
        browser.open(home.url(fragment));
        browser.awaitText(text);
    }

    private void assertLegendsAreUnambiguous() {
        assertThat(browser.script("""
                return [...document.querySelectorAll('.u-legend')].map(legend => {
                  const rows = [...legend.querySelectorAll('.u-series')].slice(1);
                  const distinct = read => new Set(rows.map(read)).size === rows.length;
                  return distinct(row => row.querySelector('.u-label').textContent)
                      && distinct(row => getComputedStyle(row.querySelector('.u-marker')).backgroundColor);
                })"""))
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .containsOnly(true);
    }
}
