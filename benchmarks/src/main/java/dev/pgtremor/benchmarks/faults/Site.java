package dev.pgtremor.benchmarks.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.infra.StackFolder;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.transport.KafkaSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One home with its pipeline, and a webhook that keeps the alerts which come from it. */
final class Site implements AutoCloseable {
    static final Path APP = Path.of("target/app").toAbsolutePath();
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    final String name;
    final Path home;
    final Map<String, String> variables = new ConcurrentHashMap<>();

    /** Every alert as it came. */
    final List<JsonNode> alerts = new CopyOnWriteArrayList<>();

    /** While this is set, the webhook answers 503 and keeps nothing. */
    volatile boolean webhookAway;

    private final HttpServer webhook;

    Site(Path root, String name) throws IOException {
        this.name = name;
        home = Folders.createPrivate(root.resolve(name));
        variables.put("PGTREMOR_HOME", home.toString());
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            try (exchange) {
                if (webhookAway) {
                    exchange.sendResponseHeaders(503, -1);
                    return;
                }
                new ObjectMapper()
                        .readTree(exchange.getRequestBody())
                        .path("alerts")
                        .forEach(alerts::add);
                exchange.sendResponseHeaders(204, -1);
            }
        });
        webhook.start();
        // The audit expects an alert for every finding, and some kinds are sent only to a receiver that names them.
        List<String> kinds =
                Stream.of(Finding.Kind.values()).map(Finding.Kind::label).toList();
        Files.writeString(
                home.resolve("config.yaml"),
                "alerts: [{type: webhook, url: 'http://127.0.0.1:"
                        + webhook.getAddress().getPort() + "/', kinds: " + kinds + "}]\n");
    }

    ProcessBuilder command(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(APP.resolve("bin/pgtremor").toString());
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
        command.environment().putAll(variables);
        return command;
    }

    /** Runs a command that must succeed, and returns all that it printed. */
    String run(String... arguments) {
        return Programs.run(command(arguments)).orFail(String.join(" ", arguments) + " in " + name);
    }

    /** A command's JSON, whatever its exit status. */
    JsonNode json(String... arguments) {
        try {
            ProcessBuilder command = command(arguments).redirectError(ProcessBuilder.Redirect.DISCARD);
            command.command().add("--json");
            return new ObjectMapper().readTree(command.start().getInputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path stackFolder() {
        return home.resolve("stack");
    }

    /** The local stack, if it is ready. Asking takes a file lock, which only one thread of a JVM may hold. */
    synchronized Optional<StackAddress> stack() {
        return new StackFolder(stackFolder()).ready();
    }

    Optional<KafkaSettings> pipeline() {
        return Optional.ofNullable(variables.get("PGTREMOR_KAFKA"))
                .or(() -> stack().map(StackAddress::kafka))
                .map(KafkaSettings::new);
    }

    static void await(String what, BooleanSupplier condition) {
        if (!Waiting.until(PATIENCE, condition)) {
            throw Failure.unreachable("gave up waiting until " + what);
        }
    }

    static void pause(Duration length) {
        Waiting.until(length, () -> false);
    }

    @Override
    public void close() {
        webhook.stop(0);
    }
}
