package dev.pgtremor.cli.mail;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.plan.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The head of a mail: the machine, the versions, the settings and the workload. A fact stands bare if it holds for every
 * variant, and otherwise behind the name of each variant that it is known of.
 *
 * @param planned the plan's variants; empty if there is no plan
 */
record Setup(List<Arm> variants, List<Variant> planned) {
    private static final String INDENT = " ".repeat("Settings: ".length());
    private static final String DEFAULT = "default";

    /** Settings that can be recorded although no one changed them, as a stock build and initdb have them. */
    private static final Map<String, String> STOCK = Map.of(
            "block_size",
            "8192",
            "wal_block_size",
            "8192",
            "wal_segment_size",
            "16MB",
            "huge_pages_status",
            "off",
            "shared_buffers",
            "128MB");

    /** From this version on, initdb switches checksums on. */
    private static final int CHECKSUMS_BY_DEFAULT = 180_000;

    String text() {
        return labelled("Machine", lines(ofRuns(Setup::machine)))
                + labelled("Kernel", lines(ofRuns(Setup::kernel)))
                + labelled("Server", lines(this::server))
                + labelled("Client", lines(ofRuns(Setup::client)))
                + labelled("Settings", settings())
                + labelled("Workload", lines(Setup::workload, " "))
                + labelled("Steps", lines(this::steps));
    }

    /** What no run of some variant tells. */
    List<String> unknown() {
        List<String> unknown = new ArrayList<>();
        if (variants.stream()
                .anyMatch(variant -> known(variant, RunResult::host).isEmpty())) {
            unknown.addAll(List.of("the machine", "the kernel"));
        }
        if (variants.stream()
                .anyMatch(variant -> known(variant, RunResult::server).isEmpty())) {
            unknown.add("the server's version and settings");
        }
        return unknown;
    }

    private static @Nullable String machine(RunResult run) {
        HostInfo host = run.host();
        if (host == null) {
            return null;
        }
        List<String> parts = new ArrayList<>();
        parts.add(Figures.count(host.cpus(), "CPU") + (host.cpu() == null ? "" : " (" + host.cpu() + ")"));
        if (host.numaNodes().size() > 1) {
            parts.add(Figures.count(host.numaNodes().size(), "NUMA node"));
        }
        if (host.memoryBytes() != null) {
            parts.add(gibibytes(host.memoryBytes()) + " of memory");
        }
        if (host.hugePages() != null && host.hugePageBytes() != null && host.hugePages() > 0) {
            parts.add(gibibytes(host.hugePages() * host.hugePageBytes()) + " of it in huge pages");
        }
        if (host.hypervisor() != null) {
            parts.add("virtual (" + host.hypervisor() + ")");
        }
        return String.join(", ", parts)
                + (run.server() == null || run.server().local() ? "" : "; the server was not seen on this machine");
    }

    private static @Nullable String kernel(RunResult run) {
        HostInfo host = run.host();
        return host == null || host.kernel() == null
                ? null
                : host.kernel()
                        + (host.transparentHugePages() == null
                                ? ""
                                : ", transparent huge pages: " + host.transparentHugePages());
    }

    private List<String> server(Arm variant) {
        List<String> facts = new ArrayList<>(known(variant, Setup::version));
        known(variant, RunResult::revision).forEach(revision -> facts.add("revision " + revision));
        // Two builds often have one version, and then only this shows that they were two.
        if (variants.stream()
                        .flatMap(any -> known(any, RunResult::build).stream())
                        .distinct()
                        .count()
                > 1) {
            known(variant, RunResult::build).forEach(build -> facts.add("executables with the hash " + build));
        }
        planOf(variant).ifPresent(plan -> {
            if (plan.server() instanceof Variant.Installed own && !own.wrapper().isEmpty()) {
                facts.add("started under " + String.join(" ", Secrets.NONE.hideInCommand(own.wrapper())));
            }
        });
        return facts;
    }

    private static @Nullable String version(RunResult run) {
        ServerInfo server = run.server();
        return server == null
                ? null
                : "PostgreSQL " + server.version()
                        + (server.connection().equals("socket") ? ", over a Unix socket" : ", over TCP")
                        + (Boolean.TRUE.equals(server.pooler()) ? ", behind a pooler" : "");
    }

    private static @Nullable String client(RunResult run) {
        return run.tool() == null ? null : run.tool() + (run.toolVersion() == null ? "" : " " + run.toolVersion());
    }

    private List<String> settings() {
        Set<String> names = new TreeSet<>();
        for (Arm variant : variants) {
            known(variant, RunResult::server)
                    .forEach(server -> server.settings().keySet().stream()
                            .filter(name -> !isStock(name, server))
                            .forEach(names::add));
            names.addAll(plannedSettings(variant).keySet());
        }
        List<String> lines = new ArrayList<>(lines(variant -> names.stream()
                .flatMap(name -> value(variant, name).map(value -> name + " = " + value).stream())
                .toList()));
        if (variants.stream()
                .noneMatch(variant -> known(variant, RunResult::server).isEmpty())) {
            lines.add(
                    lines.isEmpty()
                            ? "the defaults, as far as they were recorded"
                            : "otherwise the defaults, as far as they were recorded");
        }
        return lines;
    }

    /** The plan's value comes first, since runs record only some settings, and none of an extension or of a patch. */
    private Optional<String> value(Arm variant, String name) {
        String given = plannedSettings(variant).get(name);
        List<String> recorded = known(
                variant,
                run -> run.server() == null
                        ? null
                        : run.server()
                                .settings()
                                .getOrDefault(name, ServerInfo.ALWAYS_RECORDED.contains(name) ? null : DEFAULT));
        return given != null
                ? Optional.of(given.isEmpty() ? "''" : given)
                : recorded.isEmpty() || recorded.equals(List.of(DEFAULT))
                        ? Optional.empty()
                        : Optional.of(String.join(" or ", recorded));
    }

    private Map<String, String> plannedSettings(Arm variant) {
        Map<String, String> settings = new TreeMap<>();
        planOf(variant)
                .ifPresent(plan -> plan.settings().forEach((name, value) -> {
                    String shown = Secrets.NONE
                            .hideInCommand(List.of(name + "=" + value))
                            .get(0);
                    settings.put(name.toLowerCase(Locale.ROOT), shown.substring(shown.indexOf('=') + 1));
                }));
        return settings;
    }

    private static boolean isStock(String name, ServerInfo server) {
        String checksums = server.versionNum() >= CHECKSUMS_BY_DEFAULT ? "on" : "off";
        return Objects.equals(server.settings().get(name), name.equals("data_checksums") ? checksums : STOCK.get(name));
    }

    /** The parameters that the table does not show, since they are the same at every point. */
    private static List<String> workload(Arm variant) {
        List<Parameters> all = variant.runs().stream()
                .filter(run -> run.status() == RunStatus.COMPLETE)
                .map(RunResult::parameters)
                .toList();
        Set<String> varying = Parameters.varying(all);
        return all.stream()
                .limit(1)
                .flatMap(first -> first.values().entrySet().stream())
                .filter(parameter -> !varying.contains(parameter.getKey()))
                .map(parameter -> parameter.getKey() + "=" + parameter.getValue())
                .toList();
    }

    private List<String> steps(Arm variant) {
        List<String> facts = new ArrayList<>();
        BiConsumer<String, List<Step>> add = (when, steps) -> {
            if (!steps.isEmpty()) {
                facts.add(when + ": "
                        + steps.stream()
                                .map(step ->
                                        Secrets.NONE.hide(step.text()).strip().replaceAll("\\s*\\R\\s*", " "))
                                .collect(joining("; ")));
            }
        };
        planOf(variant).map(Variant::hooks).ifPresent(hooks -> {
            add.accept("once", hooks.setup());
            add.accept("on changing the variant", hooks.beforeVariant());
            add.accept("on changing the variant or the point", hooks.beforePoint());
            add.accept("before each run", hooks.beforeRun());
            add.accept("during each run", hooks.duringRun());
            add.accept("after each run", hooks.afterRun());
        });
        return facts;
    }

    private Optional<Variant> planOf(Arm variant) {
        return planned.stream()
                .filter(plan -> plan.name().equals(variant.name()))
                .findFirst();
    }

    /** A line for each fact. */
    private List<String> lines(Function<Arm, List<String>> facts) {
        return lines(facts, null);
    }

    /** With a separator, the shared facts take one line, and so do each variant's own. */
    private List<String> lines(Function<Arm, List<String>> facts, @Nullable String separator) {
        List<List<String>> each = variants.stream().map(facts).toList();
        List<String> shared = each.get(0).stream()
                .filter(fact -> each.stream().allMatch(own -> own.contains(fact)))
                .toList();
        UnaryOperator<List<String>> joined =
                some -> separator == null || some.isEmpty() ? some : List.of(String.join(separator, some));
        List<String> lines = new ArrayList<>(joined.apply(shared));
        for (int i = 0; i < each.size(); i++) {
            String name = variants.get(i).name();
            joined.apply(each.get(i).stream()
                            .filter(fact -> !shared.contains(fact))
                            .toList())
                    .forEach(fact -> lines.add(name + ": " + fact));
        }
        return lines;
    }

    private static Function<Arm, List<String>> ofRuns(Function<RunResult, @Nullable String> fact) {
        return variant -> known(variant, fact);
    }

    private static <T> List<T> known(Arm variant, Function<RunResult, @Nullable T> fact) {
        return variant.runs().stream()
                .map(fact)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static String labelled(String label, List<String> lines) {
        String first = (label + ":" + INDENT).substring(0, INDENT.length());
        return IntStream.range(0, lines.size())
                .mapToObj(i -> ComparisonText.wrap((i == 0 ? first : INDENT) + lines.get(i), INDENT + "  "))
                .collect(joining());
    }

    private static String gibibytes(long bytes) {
        return Figures.rounded(Math.scalb((double) bytes, -30)) + " GiB";
    }
}
