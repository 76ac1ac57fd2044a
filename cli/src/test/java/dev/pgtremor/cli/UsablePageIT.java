package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.dashboards.PageServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** The live page while it changes under the reader, in many tabs, and on a phone. */
@Shared.UsesBrowser
class UsablePageIT {
    private final Browser browser;
    private final BigHome home;

    UsablePageIT(Browser browser, BigHome home) {
        this.browser = browser;
        this.home = home;
    }

    @AfterEach
    void leave() {
        assertThat(browser.errors()).isEmpty();
        browser.leave();
    }

    @Test
    void aRunGoesOnUnderASelectionAFocusAndAZoom() throws IOException {
        List<Event> run = new SampledRun().steady(15).pause().steady(34).ended();
        int half = run.size() / 2;
        Sinks.Many<Event> events = Sinks.many().replay().all();
        run.subList(0, half).forEach(events::tryEmitNext);
        try (PageServer page =
                new PageServer(0, Flux.just(Recordings.report(run).result()), id -> events.asFlux())) {
            browser.open(page.url() + "/#/run/run?from=10&to=20");
            browser.awaitText("finding in 2\\d s");
            browser.script("""
                    window.focused = document.querySelector('.corner button');
                    focused.focus();
                    getSelection().selectAllChildren(document.querySelector('.stacked td.line'))""");

            run.subList(half, run.size()).forEach(events::tryEmitNext);

            browser.awaitText("finding in 50 s");
            assertThat(browser.script("return getSelection().toString()"))
                    .asString()
                    .startsWith("paused");
            assertThat(browser.script("""
                    const {min, max} = [...charts][0].plot.scales.x;
                    return [document.activeElement === focused, min, max]""")).isEqualTo(List.of(true, 10L, 20L));
        }
    }

    @Test
    void aNewRunLeavesTheSelectedRowAndTheTypingAlone() throws IOException {
        browser.open(home.url(""));
        browser.awaitText("Runs · 2,000");
        browser.script("""
                const row = document.querySelector('.runs tr:nth-child(3) .first');
                row.querySelector('a').focus();
                getSelection().selectAllChildren(row.querySelector('div'))""");

        Path archive = home.add("run-new", Labels.NONE, 1, 1);
        try {
            browser.awaitText("Runs · 2,001");
            assertThat(browser.script("return [getSelection().toString().trim(), document.activeElement.hash]"))
                    .isEqualTo(List.of("run-1937", "#/run/run-1937"));
            browser.type("input", "run-");
        } finally {
            Files.delete(archive);
        }

        browser.awaitText("Runs · 1,940 of 2,000");
        assertThat(browser.script("return [document.activeElement.value, document.activeElement.selectionStart]"))
                .isEqualTo(List.of("run-", 4L));
    }

    @Test
    void eightTabsAllShowTheirRuns() {
        List<String> urls = IntStream.range(0, 8)
                .mapToObj(tab -> home.url("run/many-" + tab))
                .toList();

        List<String> titles = browser.titlesInTabs(urls, "latency stddev");

        assertThat(titles).hasSize(8).doesNotHaveDuplicates().allMatch(title -> title.startsWith("many / v"));
    }

    @ParameterizedTest
    @CsvSource({
        "runs, '', 'Runs · 2,000'",
        "revisions, runs?experiment=nightly, 14 of",
        "note, runs?q=run-077, reboot",
        "nightly, experiment/nightly, by revision",
        "limited, experiment/limited, From run to run",
        "odd, experiment/odd, see the run",
        "locked, run/locked?from=20&to=40, What the backends did",
        "night, run/night-03, Circumstances"
    })
    void onAPhoneNothingSpillsOrBreaksInsideAWord(String name, String fragment, String text) throws IOException {
        browser.open(home.url(fragment));
        browser.awaitText(text);

        browser.assertFitsAPhone(name + "-phone", "light");
    }

    @Test
    void longRevisionsCanBeToldApartOnAPhone() {
        browser.open(home.url("experiment/nightly"));
        browser.screen(360, "light");
        browser.awaitValue("document.querySelector('.u-over')?.clientWidth < 360", true);

        assertThat(
                        browser.script(
                                "return [...new Set([...document.querySelectorAll('.runs code')].map(code => code.innerText))]"))
                .asInstanceOf(InstanceOfAssertFactories.list(String.class))
                .hasSize(12)
                .allMatch(label -> label.length() <= 16);
        assertThat(browser.script(
                        "const {plot} = [...charts][0]; return plot.axes[0].values(plot, plot.axes[0].splits(plot))"))
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .hasSizeGreaterThan(1)
                .doesNotHaveDuplicates();
    }
}
