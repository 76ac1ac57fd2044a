package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the Compose service job-watch steps in, against a made-up list of jobs. {@link ServeIT} has it on a real Flink. */
class ComposeJobWatchTest {
    private static final String OVERVIEW = """
            {"jobs":[{"name":"pgtremor-spikes","state":"RUNNING","tasks":{}},{"name":"%s","state":"%s","tasks":{}}]}""";

    @ParameterizedTest(name = "{0} is {1}, under the status {2}")
    @CsvSource({
        "pgtremor-fluctuation, RUNNING, 200, true, false",
        "pgtremor-fluctuation, FINISHED, 200, false, false",
        "someone-elses, RUNNING, 200, false, true",
        "someone-elses, RUNNING, 503, false, false"
    })
    void onlyAJobThatTheJobManagerDoesNotListIsSubmitted(
            String secondJob, String state, int status, boolean healthy, boolean submits, @TempDir Path folder)
            throws IOException {
        AtomicInteger polls = new AtomicInteger();
        HttpServer jobManager = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        jobManager.createContext("/jobs/overview", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody()
                        .write(OVERVIEW.formatted(secondJob, state).getBytes(UTF_8));
                polls.incrementAndGet();
            }
        });
        // It fails, as the real one does while Kafka is still starting, and the watch must go on.
        Path pgtremor = Files.writeString(folder.resolve("pgtremor"), "#!/bin/sh\necho \"pgtremor $*\"\nexit 4\n");
        Files.setPosixFilePermissions(pgtremor, PosixFilePermissions.fromString("rwx------"));
        Map<String, String> variables = Map.of(
                "PGTREMOR_FLINK", "http://127.0.0.1:" + jobManager.getAddress().getPort(),
                "JOB_WATCH_SECONDS", "0.02",
                "PATH", folder + ":" + System.getenv("PATH"));
        Path log = folder.resolve("log");
        jobManager.start();

        try (Tethered watch =
                Tethered.start(ComposeFile.script("job-watch", "/entrypoint", variables), "KILL", log, null)) {
            await().until(() -> polls.get() >= 3);

            assertThat(Files.readString(log).contains("pgtremor serve jobs")).isEqualTo(submits);
            assertThat(Programs.run(ComposeFile.script("job-watch", "/healthcheck/test", variables))
                                    .exitStatus()
                            == 0)
                    .isEqualTo(healthy);
        } finally {
            jobManager.stop(0);
        }
    }
}
