package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.infra.StackFolder;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.KafkaSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * The product in one home, driven as a user would. {@link #run} runs a command in this process, which is quick.
 * {@link #start} goes through the launcher, for tests about signals, standard input or the working folder.
 */
final class Product {
    static final Duration PATIENCE = Duration.ofSeconds(120);
    static final Path LAUNCHER = Path.of(System.getProperty("pgtremor.launcher"));

    static {
        // The launcher makes its class-data archive at first use. Tests that start together would each make one.
        Programs.run(new ProcessBuilder(LAUNCHER.toString(), "--version")).orFail("start the launcher");
    }

    final Path home;

    /** Holds the test's own files, and is the working folder of started commands. */
    final Path folder;

    final Map<String, String> environment = new HashMap<>(System.getenv());

    Product(Path home) {
        this(home, home);
    }

    Product(Path home, Path folder) {
        this.home = home;
        this.folder = folder;
        environment
                .keySet()
                .removeIf(name -> name.startsWith("PG")
                        && !List.of("PGTREMOR_INFLUXD", "PGTREMOR_POSTGRES_BIN").contains(name));
        environment.put("PGTREMOR_HOME", home.toString());
        // Two stacks that start together would both take the usual ports for free.
        for (String service : List.of("KAFKA", "INFLUXDB", "PAGE")) {
            environment.put("PGTREMOR_" + service + "_PORT", String.valueOf(TestPorts.next()));
        }
    }

    /** Waits patiently for a condition. It ignores other threads' exceptions, since they may be another test's. */
    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(150))
                .dontCatchUncaughtExceptions();
    }

    /** What a command printed, and how it ended. */
    interface Output {
        String out();

        String err();

        /** Waits until the command has ended. */
        int exitStatus();

        default Output succeeds() {
            assertThat(exitStatus()).as(this::err).isZero();
            return this;
        }

        default JsonNode json() throws IOException {
            exitStatus();
            return new ObjectMapper().readTree(out());
        }
    }

    private record Finished(int exitStatus, String out, String err) implements Output {}

    /** A command in a process of its own, with its two streams in files. */
    record Started(Process process, Path outFile, Path errFile) implements Output {
        @Override
        public String out() {
            return read(outFile);
        }

        @Override
        public String err() {
            return read(errFile);
        }

        @Override
        public int exitStatus() {
            assertThat(process.onExit())
                    .as(() -> "the end of a command that has printed:\n" + out() + err())
                    .succeedsWithin(PATIENCE);
            return process.exitValue();
        }

        private static String read(Path file) {
            try {
                return new String(Files.readAllBytes(file), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Points libpq's variables at a server. */
    Product on(ThrowawayServer server) {
        server.environment().forEach((name, value) -> {
            if (!name.startsWith("PGTREMOR")) {
                environment.put(name, value);
            }
        });
        return this;
    }

    /** Writes a file of the test's, and returns its absolute path. */
    String file(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text).toString();
    }

    /** Runs a command in this process, where paths must be absolute. Run only one at a time in a home. */
    Output run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status =
                Main.run(arguments, environment, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
        return new Finished(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Records a benchmark's saved output as a live run without samples, in this process. */
    Output record(String output, String... options) throws IOException {
        return run(words(List.of("run", "--sample", "off"), options, "--", "cat", file("output.log", output)));
    }

    /** Starts a command through the launcher. */
    Started start(String... arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(words(List.of(LAUNCHER.toString()), arguments));
        command.environment().clear();
        command.environment().putAll(environment);
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        return new Started(
                command.directory(folder.toFile())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start(),
                out,
                err);
    }

    /** Starts a command through the launcher, with this text on its standard input. */
    Started fed(String input, String... arguments) throws IOException {
        Started started = start(arguments);
        try (OutputStream in = started.process().getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        return started;
    }

    /** Starts this home's stack, and returns a client of its InfluxDB. That is slow, so prefer {@link SharedStack}. */
    Influx up() throws IOException {
        Shared.influxd();
        return new Influx(start("up", "--detach", "--json")
                .succeeds()
                .json()
                .get("influxdb")
                .asText());
    }

    void down() {
        run("down").succeeds();
    }

    StackAddress stack() {
        return new StackFolder(home.resolve("stack")).ready().orElseThrow();
    }

    KafkaSettings kafka() {
        return new KafkaSettings(stack().kafka());
    }

    /** The stack's JVM, and then all that it started. */
    List<ProcessHandle> stackProcesses() {
        ProcessHandle stack = ProcessHandle.of(stack().pid()).orElseThrow();
        return Stream.concat(Stream.of(stack), stack.descendants()).toList();
    }

    /** A dead process that nobody has collected yet still counts as alive, but has no command. */
    static boolean gone(ProcessHandle process) {
        return process.info().command().isEmpty();
    }

    /** Waits until all is stored. That takes a checkpoint, which comes soon after a run ends and else every 15 s. */
    void awaitNoLag() {
        eventually()
                .pollInterval(Duration.ofMillis(400))
                .until(
                        () -> run("status", "--json").json(),
                        status -> status.get("lag").asInt(-1) == 0
                                && status.get("unpublished").asInt(-1) == 0);
    }

    /** What analyze says of a run, or of the first run of an experiment. */
    JsonNode analysed(String runOrExperiment) throws IOException {
        return run("analyze", runOrExperiment, "--json").succeeds().json().at("/runs/0");
    }

    static String[] words(List<String> first, String[] middle, String... last) {
        return Stream.of(first, List.of(middle), List.of(last))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }
}
