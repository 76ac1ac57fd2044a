package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.dashboards.PageServer;
import dev.pgtremor.dashboards.RunArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** Finding one run among 2,000, in a browser. */
@Shared.UsesBrowser
class FindingRunsIT {
    private static final String LISTED =
            "[...document.querySelectorAll('.runs .first a')].map(link => link.hash.replace('#/run/', ''))";

    private final Browser browser;
    private final BigHome home;

    FindingRunsIT(Browser browser, BigHome home) {
        this.browser = browser;
        this.home = home;
    }

    @AfterEach
    void leave() {
        assertThat(browser.errors()).isEmpty();
        browser.leave();
    }

    @Test
    void everyRunCanBeReachedAndTheNewestComeFirst() throws IOException {
        openAll("");
        browser.screenshot("runs");

        List<?> all = (List<?>) browser.script("""
                const seen = [];
                const next = [...document.querySelectorAll('.runs + nav button')].find(each => each.textContent === 'Next');
                for (let page = 0; page < 40; page++, next.click()) seen.push(...%s);
                return seen""".formatted(LISTED));

        assertThat(all).hasSize(BigHome.RUNS).doesNotHaveDuplicates();
        assertThat(List.of(all.get(0), all.get(BigHome.RUNS - 1))).isEqualTo(List.of("run-1939", "night-00"));
        assertThat(browser.address()).endsWith("#/?page=40");
    }

    @Test
    void aSearchFindsRunsByIdRevisionFileNoteAndParameters() {
        openAll("");

        assertFinds("N-1234", "run-1234");
        assertFinds("2026-03-05", "night-04");
        assertFinds("from-the-list", "run-0042");
        assertFinds("run-000 clients=8", "run-0006", "run-0001");
        assertFinds("\"no such run\"");
        assertFinds("reboot note=cold", "run-0777");

        browser.reload();
        browser.awaitValue(LISTED, List.of("run-0777"));
        assertThat(browser.text()).contains(BigHome.NOTE);
        browser.click(".runs .first a");
        browser.awaitText("(?s)load-7 / .*" + Pattern.quote(BigHome.NOTE));
        assertThat(browser.script("return typeof x")).isEqualTo("undefined");
    }

    @Test
    void filtersAndTheOrderAreKeptInTheAddress() {
        openAll("");

        browser.choose("experiment", "odd");
        browser.choose("sort", "tps");
        assertThat(browser.address()).endsWith("#/?experiment=odd&sort=tps");
        browser.reload();
        browser.awaitValue(LISTED + ".slice(0, 2)", List.of("odd-6", "odd-0"));

        Stream.of(
                        List.of("sort=-note", "run-0777"),
                        List.of("sort=file", "run-0042"),
                        List.of("sort=revision", "night-00"),
                        List.of("sort=id", "limited-0"),
                        List.of("sort=-param.rate", "limited-11"))
                .forEach(order -> {
                    browser.script("location.hash = '#/runs?" + order.get(0) + "'");
                    browser.awaitValue(LISTED + "[0]", order.get(1));
                });
    }

    @Test
    void backReturnsToTheSamePageScrollAndLink() {
        openAll("?page=7");
        browser.click(".runs tr:nth-child(40) .first a");
        browser.awaitText("clients=\\d+\\s+[\\d,]+\\s+tps");
        assertThat(browser.script("return scrollY")).isEqualTo(0L);

        browser.script("history.back()");

        browser.awaitText("301–350 of 2,000");
        assertThat(browser.script("""
                const {top, bottom} = document.activeElement.getBoundingClientRect();
                return [document.activeElement.hash, scrollY > 1000, top > 0 && bottom < innerHeight]""")).isEqualTo(List.of("#/run/run-1600", true, true));
    }

    @Test
    void aFindingAndTheDotsOfAHistoryLeadToTheirRuns() throws IOException {
        browser.open(home.url("experiment/odd"));
        browser.awaitText("(?s)outlier-run.*see the run");
        browser.click(".headless a[href^='#/run/']");
        browser.awaitValue("location.hash", "#/run/odd-6");

        browser.open(home.url("experiment/nightly"));
        browser.awaitValue("document.querySelectorAll('.dot-link').length", 12L);
        browser.screenshot("nightly");
        browser.click(".dot-link:nth-child(5)");
        browser.awaitValue("location.hash", "#/run/night-04");
        browser.script("history.back()");
        browser.awaitValue("document.querySelectorAll('.dot-link').length", 12L);
        browser.click(".dot-link:last-child");
        browser.awaitValue(LISTED, List.of("night-13", "night-12", "night-11"));
    }

    @Test
    void aRunThatIsMistypedOrDeletedIsNotFound() throws IOException {
        for (String address : List.of("run/run-99999", "run/a%20b", "experiment/lod-1", "rnu/run-0001")) {
            browser.open(home.url(address));
            browser.awaitText("not found");
        }
        Path archive = home.add("doomed", Labels.NONE, 1234, 1);
        try {
            browser.open(home.url("run/doomed"));
            browser.awaitText("1,234");
            home.publish(new Note("doomed", 1, "default", "default", 0, "written later"));
            browser.awaitText("written later");
        } finally {
            Files.delete(archive);
        }

        browser.awaitText("Run not found");
    }

    @Test
    void aPageThatIsStillLoadingSaysNeitherNoRunsNorNotFound() throws IOException {
        AtomicReference<Runnable> catchUp = new AtomicReference<>();
        PageServer.Feed slow = (onDeleted, onCaughtUp) -> {
            catchUp.set(onCaughtUp);
            return Flux.never();
        };
        try (PageServer page = new PageServer(0, slow, run -> Flux.never(), RunArchive.NONE)) {
            browser.open(page.url() + "/#/run/some");
            browser.awaitText("live\\s+Loading the run…");
            browser.click(".brand");
            browser.awaitText("live\\s+Loading the runs…");

            catchUp.get().run();

            browser.awaitText("No runs yet");
        }
    }

    @Test
    void aReportListsItsNewestRunsFirstWithTheirNotesAndFiles(@TempDir Path folder) throws Exception {
        Path report = folder.resolve("report.html");
        new ShellSession(home.folder).transcriptOf(List.of("pgtremor report load-0 load-7 load-8 -o " + report));

        browser.open(report.toUri().toString());

        browser.awaitText("1–50 of 300");
        browser.awaitValue(LISTED + "[0]", "run-0899");
        assertFinds("from-the-list", "run-0042");
        assertFinds("reboot", "run-0777");
        browser.click(".runs .first a");
        browser.awaitText("(?s)load-7 / .*" + Pattern.quote(BigHome.NOTE));
    }

    private void openAll(String options) {
        browser.open(home.url(options));
        browser.awaitText("Runs · 2,000");
        browser.awaitValue("document.querySelector('.loading') === null", true);
    }

    private void assertFinds(String search, String... runs) {
        browser.type("input", search);
        browser.awaitValue(LISTED, List.of(runs));
    }
}
