package dev.pgtremor.producers.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.profiles.Stacks;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.profiling.FakePerf;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.programs.ToolCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The costs and the profile of a real pgbench against a real server; PGTREMOR_POSTGRES_BIN chooses which. */
class MeasuredRunTest {
    /** Nearly all of its time is in hash_bytes, which every build exports. */
    private static final String HASHING = "select sum(hashtext(t)) from (select rpad('', 20000, 'x') as t offset 0) s,"
            + " generate_series(1, 500) n where hashtextextended(t, n) is not null";

    private static ThrowawayServer server;

    @TempDir
    Path home;

    private final List<String> notes = new CopyOnWriteArrayList<>();
    private final List<Event> events = new ArrayList<>();

    @BeforeAll
    static void start() throws SQLException {
        String named = System.getenv("PGTREMOR_POSTGRES_BIN");
        ToolCache tools = new ToolCache(Path.of("target/tools").toAbsolutePath(), note -> {});
        server = ThrowawayServer.start(
                Installation.find(named == null ? null : Path.of(named), tools),
                List.of("fsync=off", "autovacuum=off"));
        try (Connection owner = Database.of(Map.of(), server.environment()).connect("test");
                Statement statement = owner.createStatement()) {
            statement.execute("create table t (filler text)");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** The views would lack most of so short a run, if they were read while its backends were still there. */
    @Test
    void theServersWorkIsCountedInFull() throws IOException {
        RunResult run = record("insert into t values (repeat('x', 1000))", "-c 2 -t 1000", null);

        Map<String, Double> costs = run.breakdown().perTransaction();
        assertThat(costs.get(Usage.WAL_BYTES)).isBetween(1060.0, 1160.0);
        assertThat(costs.get(Usage.BUFFER_HITS)).isBetween(1.0, 3.0);
        if (run.server().versionNum() >= 140000) {
            assertThat(costs.get(Usage.WAL_RECORDS)).isBetween(2.0, 2.05);
        }
    }

    @Test
    void aRealProfileFindsTheBusyFunctionInABackendThatStartedAfterPerf() throws IOException {
        RunResult run = record(HASHING, "-T 4", realPerf());

        List<Profile> profiles = profiles();
        Profile whole = profiles.get(profiles.size() - 1);
        Map<String, Long> own = Stacks.own(whole.stacks());
        Map.Entry<String, Long> busiest = Collections.max(own.entrySet(), Map.Entry.comparingByValue());
        assertThat(busiest.getKey()).startsWith("hash_bytes");
        assertThat(whole.stacks().keySet()).anyMatch(stack -> stack.matches("backend;.*;hash_bytes.*"));
        assertThat(whole.wholeRun()).isTrue();
        assertThat(profiles).hasSize((int) run.intervals() + 1);
        // The kernel's accounting and perf's samples are independent measures of the same time.
        double sampledUs = whole.samples() * 1e6 / whole.method().frequencyHz() / whole.transactions();
        Map<String, Double> costs = run.breakdown().perTransaction();
        assertThat(sampledUs / costs.get(Usage.SERVER_CPU)).isBetween(0.5, 2.0);
        assertThat(costs.get(Usage.CLIENT_CPU)).isPositive().isLessThan(costs.get(Usage.SERVER_CPU));
    }

    @Test
    void aPerfThatMayNotAttachStopsTheRunBeforeItBegins() throws IOException {
        Perf perf = new FakePerf(home).refusing("*--control*").find(notes::add);

        assertThatThrownBy(() -> record("select 1", "-t 1", perf))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.kind()).isEqualTo(Failure.Kind.UNREACHABLE))
                .hasMessageContaining("as the server's own user");
        assertThat(events).isEmpty();
    }

    @Test
    void aPerfThatDiesIsAWarning() throws IOException {
        Perf perf = new FakePerf(home).dying().find(notes::add);

        RunResult run = record("select pg_sleep(0.1)", "-t 12", perf);

        assertThat(run.status()).isEqualTo(RunStatus.COMPLETE);
        assertThat(notes)
                .filteredOn(note -> note.startsWith("perf has ended (out of memory)"))
                .hasSize(1);
        assertThat(profiles()).isEmpty();
    }

    private Perf realPerf() {
        try {
            return Perf.find(null, notes::add);
        } catch (Failure notAllowedHere) {
            return abort(notAllowedHere.getMessage());
        }
    }

    private List<Profile> profiles() {
        return events.stream()
                .map(Event::data)
                .filter(Profile.class::isInstance)
                .map(Profile.class::cast)
                .toList();
    }

    private RunResult record(String script, String arguments, @Nullable Perf perf) throws IOException {
        Path file = Files.writeString(home.resolve("script.sql"), script);
        List<String> words = new ArrayList<>(List.of(server.pgbench(), "-n", "-f", file.toString()));
        words.addAll(List.of(arguments.split(" ")));
        return new Recorder(new ArchiveStore(home), Optional::empty, Terminal.notesOnly(notes::add), Clock.systemUTC())
                .record(
                        new Benchmark(words, server.environment()),
                        new RunOptions(Labels.NONE, null, Duration.ofSeconds(1), 75).profiledBy(perf),
                        new Recorder.Observer() {
                            @Override
                            public void event(Event event) {
                                events.add(event);
                            }
                        })
                .reports()
                .get(0)
                .result();
    }
}
