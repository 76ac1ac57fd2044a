package dev.pgtremor.sinks.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoticeTest {
    private static final long NOW_MS = 1_800_000_000_000L;
    private static final int TRANSACTIONS = 100_000;
    private static final Profile.Method METHOD = new Profile.Method(500, Profile.CallGraph.FLAT, true, true, "build");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "webhook, true",
        "webhook, false",
        "slack, true",
        "slack, false",
        "alertmanager, true",
        "alertmanager, false"
    })
    void aRegressionsAlertNamesItsLeadingCostAndFunction(String type, boolean direct) throws IOException {
        Runs runs = new Runs().at("clients=4");
        Random random = new Random(1);
        for (int block = 0; block < 10; block++) {
            side(runs.in(new Block("" + block, "b", "1", 20, true)), "a", 5, random);
            side(runs.in(new Block("" + block, "a", "1", 20, true)), "b", 15, random);
        }
        try (Mailbox mailbox = new Mailbox(0)) {
            Recipient recipient = new Recipient(
                    "r", Channel.byType().get(type), mailbox.url(), Set.of(Finding.Kind.REGRESSION), Set.of());
            if (direct) {
                DirectSender sender = new DirectSender(recipient, folder, finding -> null, Clock.systemUTC());
                sender.enqueue(notice(runs, 20, Map.of()));
                sender.deliver();
            } else {
                new Dispatcher(
                                recipient,
                                LedgerFile.of(recipient, folder),
                                finding -> null,
                                Clock.systemUTC(),
                                Duration.ZERO)
                        .dispatch(runs.findings().stream()
                                .map(finding -> new Dispatcher.Arrival(finding, false, Long.MAX_VALUE))
                                .toList())
                        .blockLast();
            }

            assertThat(mailbox.taken)
                    .singleElement()
                    .asString()
                    .containsPattern("needs (9\\.\\d+|10(\\.\\d+)?) µs more server CPU")
                    .containsIgnoringCase("the leading function is GetSnapshotData");
        }
    }

    @Test
    void aRegressionThatTheCommandHadNoPartInIsLeftOut() {
        Runs runs = new Runs().add("a", 1000, 1002, 998, 1001, 999).add("b", 500, 501, 499, 502, 498);
        assertThat(notice(runs, 5, Map.of()).findings())
                .extracting(Finding::kind, Finding::variant)
                .contains(tuple(Finding.Kind.REGRESSION, "b"));

        assertThat(notice(runs.add("c", 1000, 1001), 2, Map.of()).findings()).isEmpty();
    }

    @Test
    void theCommandsOwnRegressionIsToldOnceWhetherOrNotTheExperimentShowsIt() {
        Runs shown = new Runs().add("a", 1000, 1002, 998, 1001, 999).add("b", 500, 501, 499, 502, 498);
        Runs notShown = new Runs().add("b", 500, 501, 499);

        for (Runs runs : List.of(shown, notShown)) {
            assertThat(notice(runs, 3, Map.of("b", shown.compare())).findings())
                    .filteredOn(finding -> finding.kind() == Finding.Kind.REGRESSION)
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.message()).startsWith("b has 50.0% less tps than a"));
        }
    }

    /** Of a command that made the last so many runs. */
    private static Notice notice(Runs runs, int own, Map<String, Comparison> verdicts) {
        List<RunReport> reports = runs.all().stream()
                .skip(runs.all().size() - own)
                .map(run -> new RunReport(run, List.of()))
                .toList();
        return Notice.of(reports, runs.experiment(), verdicts, NOW_MS);
    }

    /** Four clients share one CPU. A transaction needs 25 µs in the executor, 10 µs in the client, and its snapshot. */
    private static void side(Runs runs, String variant, double snapshotUs, Random random) {
        double noise = 1 + 0.005 * random.nextGaussian();
        double serverUs = (25 + snapshotUs) * noise;
        double samplesPerUs = noise * TRANSACTIONS * METHOD.frequencyHz() / 1e6;
        Usage usage = new Usage(
                TRANSACTIONS, Map.of("server_cpu_us", serverUs * TRANSACTIONS, "client_cpu_us", 10.0 * TRANSACTIONS));
        Profile profile = new Profile(
                0,
                10,
                true,
                TRANSACTIONS,
                METHOD,
                Map.of(
                        "backend;[postgres];ExecScan", Math.round(25 * samplesPerUs),
                        "backend;[postgres];GetSnapshotData", Math.round(snapshotUs * samplesPerUs)));
        runs.with(usage, profile).add(variant, 1e6 / (serverUs + 10));
    }
}
