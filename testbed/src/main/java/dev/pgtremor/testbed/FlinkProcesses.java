package dev.pgtremor.testbed;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.infra.FlinkCluster;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.Waiting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A session cluster. Its class path holds no more than a stock Flink has, so the jobs must bring their own libraries.
 * Closing a process kills it with {@code kill -9}.
 */
public final class FlinkProcesses {
    private static final String SETTINGS = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.bind-host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            taskmanager.host: 127.0.0.1
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            metrics.internal.query-service.port: 0
            heartbeat.interval: 1s
            heartbeat.timeout: 20s
            cluster.registration.error-delay: 1s
            taskmanager.cpu.cores: 1
            taskmanager.memory.task.heap.size: 256m
            taskmanager.memory.task.off-heap.size: 0
            taskmanager.memory.managed.size: 0
            taskmanager.memory.network.min: 16m
            taskmanager.memory.network.max: 16m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            """;

    private final Path folder;
    private final String classPath;
    private final int restPort = Ports.anyFree();

    /** Takes the built product's lib folder, and further lines of Flink's settings. Starts nothing yet. */
    public FlinkProcesses(Path folder, Path lib, List<String> further) throws IOException {
        this.folder = Folders.createPrivate(folder);
        Map<String, String> settings = new LinkedHashMap<>();
        Stream.concat(further.stream(), SETTINGS.lines())
                .forEach(line -> settings.put(line.substring(0, line.indexOf(':')), line));
        List<String> lines = new ArrayList<>(settings.values());
        lines.addAll(List.of(
                "jobmanager.rpc.port: " + Ports.anyFree(),
                "rest.port: " + restPort,
                "io.tmp.dirs: " + folder,
                "web.tmpdir: " + folder));
        Files.write(folder.resolve("config.yaml"), lines);
        classPath = Stream.of(lib, lib.resolve("stack"))
                .flatMap(each -> Folders.list(each).stream())
                .filter(jar -> !FlinkCluster.shipped(jar)
                        && !String.valueOf(jar.getFileName()).matches("(kafka|pgtremor|reactor|jackson).*|stack"))
                .map(Path::toString)
                .collect(joining(File.pathSeparator));
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + restPort;
    }

    public Tethered jobManager() {
        return start("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint", "jobmanager.log");
    }

    public Tethered taskManager() {
        return start("org.apache.flink.runtime.taskexecutor.TaskManagerRunner", "taskmanagers.log");
    }

    /** Waits until exactly so many TaskManagers are registered. */
    public void awaitTaskManagers(int count) {
        if (!Waiting.until(Duration.ofMinutes(2), () -> registered() == count)) {
            throw Failure.unreachable("Flink does not have " + Figures.count(count, "TaskManager") + ":\n"
                    + Programs.endOf(folder.resolve("taskmanagers.log")));
        }
    }

    private int registered() {
        try {
            return new ObjectMapper()
                    .readTree(Web.get(url() + "/overview"))
                    .path("taskmanagers")
                    .asInt();
        } catch (IOException starting) {
            return -1;
        }
    }

    private Tethered start(String main, String log) {
        return Tethered.start(
                new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx512m",
                        // A start is mostly the loading of classes. These spare it their checks, and full collections.
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-BytecodeVerificationRemote",
                        "-XX:MetaspaceSize=256m",
                        "-Dpekko.scheduler.tick-duration=100ms",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        main,
                        "--configDir",
                        folder.toString()),
                "KILL",
                folder.resolve(log),
                null);
    }
}
