package dev.pgtremor.infra;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Questions to a JobManager. Every method blocks, and fails if it does not answer. Loads no Flink class. */
public record FlinkRest(URI address) {
    private static final int TIMEOUT_MS = 10_000;
    private static final Set<String> ENDED = Set.of("FINISHED", "CANCELED", "FAILED");

    /**
     * A job that the JobManager knows or remembers.
     *
     * @param running every one of its tasks is
     */
    public record Job(String name, String id, String state, boolean running) {
        public boolean ended() {
            return ENDED.contains(state);
        }
    }

    /** A checkpoint or a savepoint, and the epoch time at which it was taken. */
    record Saved(String path, long timeMs) {}

    public List<Job> jobs(String name) {
        return get("/jobs/overview")
                .path("jobs")
                .valueStream()
                .filter(job -> job.path("name").asText().equals(name))
                .map(job -> new Job(
                        name,
                        job.path("jid").asText(),
                        job.path("state").asText(),
                        job.path("state").asText().equals("RUNNING")
                                && job.at("/tasks/running").asInt()
                                        == job.at("/tasks/total").asInt()))
                .toList();
    }

    /** The job of this name that has not ended. */
    public Optional<Job> present(String name) {
        return jobs(name).stream().filter(job -> !job.ended()).findFirst();
    }

    /** The innermost cause of the job's latest failure, if it has had one. */
    public Optional<String> lastFailure(Job job) {
        return get("/jobs/" + job.id() + "/exceptions?maxExceptions=1")
                .at("/exceptionHistory/entries/0/stacktrace")
                .asText()
                .lines()
                .filter(line -> line.matches("(Caused by: )?[\\w.$]+(Exception|Error)\\b.*"))
                .reduce((outer, inner) -> inner)
                .map(line -> line.replaceFirst("^(Caused by: )?([a-z0-9]+\\.)*", ""));
    }

    /** Why the job of this name has failed, unless it has completed a checkpoint since. */
    public Optional<String> failureSinceCheckpoint(String name) {
        Job job = present(name).orElse(null);
        if (job == null) {
            return Optional.of("it has ended");
        }
        long failedMs = get("/jobs/" + job.id() + "/exceptions?maxExceptions=1")
                .at("/exceptionHistory/entries/0/timestamp")
                .asLong();
        return failedMs == 0 || saved(job).stream().anyMatch(saved -> saved.timeMs() > failedMs)
                ? Optional.empty()
                : lastFailure(job);
    }

    int parallelism(Job job) {
        return get("/jobs/" + job.id()).at("/vertices/0/parallelism").asInt(1);
    }

    int freeSlots() {
        return get("/overview").path("slots-available").asInt();
    }

    Optional<String> setting(String key) {
        return get("/jobmanager/config")
                .valueStream()
                .filter(entry -> entry.path("key").asText().equals(key))
                .map(entry -> entry.path("value").asText())
                .findFirst();
    }

    /** What a job has left behind, as far as the JobManager knows. */
    List<Saved> saved(Job job) {
        JsonNode latest;
        try {
            latest = get("/jobs/" + job.id() + "/checkpoints").path("latest");
        } catch (Failure neverRan) {
            return List.of();
        }
        return Stream.of(latest.path("completed"), latest.path("savepoint"))
                .filter(taken -> taken.path("external_path").asText().contains("/")
                        && !taken.path("discarded").asBoolean())
                .map(taken -> new Saved(
                        taken.path("external_path").asText(),
                        taken.path("latest_ack_timestamp").asLong()))
                .toList();
    }

    int port() {
        return address.getPort() < 0 ? 8081 : address.getPort();
    }

    private JsonNode get(String path) {
        String where = address.getHost() + ":" + port();
        try {
            HttpURLConnection request = (HttpURLConnection)
                    URI.create("http://" + where + path).toURL().openConnection(java.net.Proxy.NO_PROXY);
            request.setConnectTimeout(TIMEOUT_MS);
            request.setReadTimeout(TIMEOUT_MS);
            try (InputStream in = request.getInputStream()) {
                return new ObjectMapper().readTree(in);
            }
        } catch (IOException e) {
            throw Failure.unreachable(
                    "Flink at " + where + " does not answer (" + Failure.reason(e)
                            + "); the setting flink names its JobManager",
                    e);
        }
    }
}
