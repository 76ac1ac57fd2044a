package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of a run besides its parameters and figures: settings, versions, the host, how long and how closely watched. */
public final class Circumstances {
    private static final String DEFAULT = "default";
    private static final String SHARED_BUFFERS = "shared_buffers";

    private Circumstances() {}

    /** Every name whose values differ between two groups of runs. What one group does not know is no difference. */
    public static List<Comparison.Difference> between(List<RunResult> baseline, List<RunResult> candidate) {
        Set<String> settings = settingNames(
                Stream.concat(baseline.stream(), candidate.stream()).toList());
        Map<String, SortedSet<String>> before = gather(baseline, settings);
        Map<String, SortedSet<String>> after = gather(candidate, settings);
        List<Comparison.Difference> differences = new ArrayList<>();
        before.forEach((name, values) -> {
            SortedSet<String> others = after.get(name);
            if (others != null && !others.equals(values)) {
                differences.add(new Comparison.Difference(name, String.join(", ", values), String.join(", ", others)));
            }
        });
        return differences;
    }

    /** What is not the same for all of these runs, such as "duration (30 s, 60 s)". */
    public static List<String> within(List<RunResult> runs) {
        return gather(runs, settingNames(runs)).entrySet().stream()
                .filter(fact -> fact.getValue().size() > 1)
                .map(fact -> fact.getKey() + " (" + String.join(", ", fact.getValue()) + ")")
                .toList();
    }

    /** The times at which the servers of these runs were started. */
    public static Set<Long> serverStarts(List<RunResult> runs) {
        return servers(runs).map(ServerInfo::startedMs).collect(Collectors.toSet());
    }

    private static Stream<ServerInfo> servers(List<RunResult> runs) {
        return runs.stream().map(RunResult::server).filter(Objects::nonNull);
    }

    private static Set<String> settingNames(List<RunResult> runs) {
        return servers(runs)
                .flatMap(server -> server.settings().keySet().stream())
                .distinct()
                .filter(name -> !name.equals(SHARED_BUFFERS) || !servers(runs).allMatch(Circumstances::hasUsualBuffers))
                .collect(Collectors.toSet());
    }

    /** initdb sets 128MB. That is the built-in value only from PostgreSQL 15 on, so only older servers record it. */
    private static boolean hasUsualBuffers(ServerInfo server) {
        String size = server.settings().get(SHARED_BUFFERS);
        return size == null ? server.versionNum() >= 150_000 : size.equals("128MB");
    }

    private static Map<String, SortedSet<String>> gather(List<RunResult> runs, Set<String> settings) {
        Map<String, SortedSet<String>> facts = new TreeMap<>();
        BiConsumer<String, @Nullable Object> note = (name, value) -> {
            if (value != null) {
                facts.computeIfAbsent(name, absent -> new TreeSet<>()).add(value.toString());
            }
        };
        for (RunResult run : runs) {
            note.accept("tool_version", run.toolVersion());
            note.accept("revision", run.revision());
            note.accept("duration", run.durationS() == null ? null : Figures.rounded(run.durationS()) + " s");
            Long periodMs = run.course().samplePeriodMs();
            note.accept(
                    "sample_period",
                    periodMs != null ? periodMs + " ms" : run.course().origin().timed() ? "off" : null);
            Block block = run.block();
            note.accept(
                    "turns",
                    block != null
                            ? (block.cpus().isEmpty() ? null : "on CPU " + block.cpus())
                            : run.course().origin().timed() ? "none" : null);
            ServerInfo server = run.server();
            if (server != null) {
                note.accept("server_version", server.version());
                note.accept("connection", server.connection() + (server.local() ? "" : ", remote"));
                note.accept("pooler", server.pooler());
                settings.forEach(name -> note.accept(
                        name,
                        server.settings()
                                .getOrDefault(name, ServerInfo.ALWAYS_RECORDED.contains(name) ? null : DEFAULT)));
            }
            HostInfo host = run.host();
            if (host != null) {
                note.accept("host", host.name());
                note.accept("kernel", host.kernel());
                note.accept("cpu", host.cpus() + " x " + requireNonNullElse(host.cpu(), "CPU"));
                note.accept("hypervisor", requireNonNullElse(host.hypervisor(), "none"));
                note.accept("numa_nodes", host.numaNodes().size());
                note.accept("huge_pages_reserved", host.hugePages());
                note.accept("transparent_huge_pages", host.transparentHugePages());
            }
        }
        return facts;
    }
}
