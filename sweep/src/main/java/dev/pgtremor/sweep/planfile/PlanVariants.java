package dev.pgtremor.sweep.planfile;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.libpq.LibpqVariables;
import dev.pgtremor.producers.tools.SweepArguments;
import dev.pgtremor.producers.tools.ToolCommand;
import dev.pgtremor.sweep.plan.Hooks;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variants of a plan. Each of a variant's keys may also stand at the top, for all of them.
 *
 * @param folder where relative paths begin
 */
record PlanVariants(
        Section top, String tool, Map<String, List<String>> grid, Path folder, Map<String, String> environment) {
    static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "db",
                            "log",
                            "install",
                            "wrapper",
                            "data_dir",
                            "settings",
                            "pgbench",
                            "sysbench",
                            "client",
                            "revision"),
                    PlanSteps.KEYS.stream())
            .toList();

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::-([^}]*))?}");

    /** They decide who can reach a server that we start, and which folder we remove. */
    private static final List<String> OUR_SETTINGS =
            List.of("port", "listen_addresses", "unix_socket_directories", "data_directory", "config_file", "hba_file");

    List<Variant> read(@Nullable String revisionFlag) {
        Section all = top.section("variants");
        if (all.keys().isEmpty()) {
            throw Failure.badInput(
                    top.place() + ": the plan lacks its variants, such as 'variants: {master: {}, patched: {}}'");
        }
        Optional<RawValue> reference = top.value("reference");
        Predicate<RawValue> isReference = name ->
                reference.filter(named -> named.text().equals(name.text())).isPresent();
        if (reference.isPresent() && all.keys().stream().noneMatch(isReference)) {
            throw reference.get().wrong("the name of a variant");
        }
        Supplier<Optional<String>> common = () ->
                Optional.ofNullable(revisionFlag).or(() -> top.value("revision").map(this::revision));
        // The reference is the baseline, and its build is not the one that the command line names.
        return all.keys().stream()
                .sorted(Comparator.comparing(name -> !isReference.test(name)))
                .map(name -> variant(
                        name, all.section(name.text(), KEYS), isReference.test(name) ? Optional::empty : common))
                .toList();
    }

    private Variant variant(RawValue name, Section own, Supplier<Optional<String>> commonRevision) {
        Variant.Server server = server(own);
        Hooks hooks = PlanSteps.read(top, own);
        if (server instanceof Variant.Existing
                && grid.getOrDefault(Point.SCALE, List.of()).size() > 1
                && !hooks.mayFollowTheScale()) {
            throw Failure.badInput(name.origin() + ": the grid has several scales, and nothing makes " + name.text()
                    + "'s tables anew; 'setup: [init]' allows that, and drops the " + tool + " tables that are there");
        }
        Variant variant = new Variant(
                PlanReader.label(name),
                own.value("revision").map(this::revision).or(commonRevision).orElse(null),
                server,
                settings(own, server),
                client(own.has("client") ? own : top),
                Stream.concat(arguments(top).stream(), arguments(own).stream()).toList(),
                hooks,
                tool);
        if (tool.equals(Variant.SYSBENCH)) {
            PlanTool.checkSysbench(variant, grid, (own.has(tool) ? own : top).placeOf(tool));
        }
        return variant;
    }

    private Variant.Server server(Section own) {
        Section naming = own.has("db") || own.has("install") ? own : top;
        if (naming.has("db") && naming.has("install")) {
            throw Failure.badInput(naming.place() + ": a variant has either db or install, and not both");
        }
        Function<String, Optional<RawValue>> value = key -> own.value(key).or(() -> top.value(key));
        for (String key : naming.has("install") ? List.of("log") : List.of("wrapper", "data_dir")) {
            if (own.has(key) || (top.has(key) && naming.equals(top))) {
                throw Failure.badInput((own.has(key) ? own : top).placeOf(key) + ": " + key
                        + (naming.has("install")
                                ? " is for a server of your own; with install, the log is kept anyway"
                                : " is for a server that the sweep starts, so it needs install"));
            }
        }
        if (!naming.has("install")) {
            return new Variant.Existing(
                    naming.value("db").map(this::variables).orElse(Map.of()),
                    value.apply("log").map(this::path).orElse(null));
        }
        RawValue install = naming.value("install").orElseThrow();
        Optional<RawValue> dataDir = value.apply("data_dir");
        if (dataDir.isPresent() && !Files.isDirectory(path(dataDir.get()))) {
            throw dataDir.get().wrong("a folder that exists");
        }
        return new Variant.Installed(
                expanded(install).equalsIgnoreCase("auto") ? null : path(install),
                command(own.has("wrapper") ? own : top, "wrapper"),
                dataDir.map(this::path).orElse(Path.of(System.getProperty("java.io.tmpdir"))));
    }

    private Map<String, String> variables(RawValue db) {
        String text = expanded(db);
        try {
            return LibpqVariables.of(text);
        } catch (Failure e) {
            throw Failure.badInput(db.origin() + ": " + e.getMessage(), e);
        }
    }

    private Map<String, String> settings(Section own, Variant.Server server) {
        Map<String, String> settings = new TreeMap<>();
        for (Section section : List.of(top.section("settings"), own.section("settings"))) {
            for (RawValue key : section.keys()) {
                String name = key.text().toLowerCase(Locale.ROOT).replace('-', '_');
                if (!name.matches("\\w++(?:\\.\\w++)*+")) {
                    throw key.wrong("the name of a setting; write each as 'name: value'");
                }
                if (server instanceof Variant.Installed && OUR_SETTINGS.contains(name)) {
                    throw key.wrong("for a plan to set: the sweep chooses it");
                }
                settings.put(
                        name,
                        section.values(key.text()).stream().map(RawValue::text).collect(joining(",")));
            }
        }
        return settings;
    }

    private List<String> client(Section section) {
        List<String> words = command(section, "client");
        boolean local = BenchmarkTools.named(tool)
                .flatMap(known -> known.commandIn(
                        Stream.concat(words.stream(), Stream.of("-n")).toList()))
                .map(ToolCommand::invocation)
                .filter(found -> found.position() == words.size() - 1 && !found.remote())
                .isPresent();
        if (!words.isEmpty() && !local) {
            throw Failure.badInput(section.placeOf("client") + ": client is a " + tool
                    + " on this machine, perhaps behind a wrapper, as in [taskset, -c, 0-3, " + tool + "]");
        }
        return words;
    }

    /** A program's path is relative to the plan. */
    private List<String> command(Section section, String key) {
        List<String> words = new ArrayList<>(PlanReader.words(section, key));
        words.replaceAll(word -> expanded(new RawValue(word, section.placeOf(key))));
        if (!words.isEmpty() && words.get(0).contains("/")) {
            words.set(0, path(new RawValue(words.get(0), section.placeOf(key))).toString());
        }
        return words;
    }

    private List<String> arguments(Section section) {
        List<String> words = PlanReader.words(section, tool);
        SweepArguments arguments = PlanTool.arguments(tool, words);
        arguments.planKeys().forEach((key, word) -> {
            if (!Point.KNOWN.contains(key) || grid.containsKey(key)) {
                throw Failure.badInput(section.placeOf(tool) + ": leave out " + Figures.printable(word) + ", for '"
                        + (key.equals("init") ? "setup: [init]" : key) + "' "
                        + (grid.containsKey(key) ? "in the grid " : "") + "says that");
            }
        });
        if (arguments.namesConnection()) {
            throw Failure.badInput(
                    section.placeOf(tool)
                            + ": these arguments name a host, port, user or database, or have a word that belongs to no option; 'db' says where to connect");
        }
        return words;
    }

    private String revision(RawValue value) {
        return PlanReader.label(new RawValue(expanded(value), value.origin()));
    }

    private Path path(RawValue value) {
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        try {
            return folder.resolve(expanded(value).replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(home)))
                    .normalize();
        } catch (InvalidPathException e) {
            throw value.wrong("a path");
        }
    }

    /** With ${NAME} and ${NAME:-default} filled in from the environment. */
    private String expanded(RawValue value) {
        return VARIABLE.matcher(value.text()).replaceAll(found -> {
            String text = environment.getOrDefault(found.group(1), "");
            if (text.isEmpty() && found.group(2) == null) {
                throw Failure.badInput(value.origin() + ": the variable " + found.group(1) + " is not set");
            }
            return Matcher.quoteReplacement(text.isEmpty() ? found.group(2) : text);
        });
    }
}
