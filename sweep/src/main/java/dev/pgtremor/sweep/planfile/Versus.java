package dev.pgtremor.sweep.planfile;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.producers.pgbench.Pgbench;
import dev.pgtremor.producers.pgbench.PgbenchCommand;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.producers.sysbench.SysbenchCommand;
import dev.pgtremor.producers.tools.SweepArguments;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.yaml.Section;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A paired study that a command line describes. It is written as a plan, and read like any other.
 *
 * @param baseline an installation's folder, settings as NAME=VALUE, or both, joined by commas; empty for the machine's own
 * @param candidate the same; without a folder, it has the baseline's
 * @param settings of both sides
 * @param command pgbench with its arguments, perhaps behind a wrapper
 * @param keys further keys of the plan
 * @param grid its dimensions, each with a list of values that are joined by commas
 */
public record Versus(
        String baseline,
        String candidate,
        List<String> settings,
        List<String> command,
        Map<String, String> keys,
        Map<String, String> grid) {
    /** Long enough to prove a change of 3% on a noisy machine. */
    private static final String USUAL_BUDGET = "3m";

    private static final Pattern SETTING = Pattern.compile("(?s)[\\w.-]+=.*");

    public Versus {
        settings = List.copyOf(settings);
        command = List.copyOf(command);
        keys = new TreeMap<>(keys);
        grid = new TreeMap<>(grid);
    }

    private record Side(@Nullable String folder, Map<String, String> settings) {}

    /** Unless it is given a name, the experiment gets one from the command and the builds, so that the same call resumes it. */
    public Plan plan(Path folder, Map<String, String> environment) {
        Map<String, Object> top = new LinkedHashMap<>(Map.of("experiment", "versus", "design", "paired"));
        if (!keys.containsKey("repeats")) {
            top.put("budget", USUAL_BUDGET);
        }
        top.putAll(keys);
        Map<String, List<String>> dimensions = new TreeMap<>();
        grid.forEach((name, values) -> dimensions.put(name, List.of(values.split(",", -1))));
        addPgbench(top, dimensions);
        top.put("grid", dimensions);
        Map<String, String> common = new TreeMap<>();
        for (String setting : settings) {
            Side side = side("--set", setting);
            if (side.folder() != null || side.settings().isEmpty()) {
                throw Failure.badInput("--set takes NAME=VALUE, and not '" + Figures.printable(setting) + "'");
            }
            common.putAll(side.settings());
        }
        top.put("settings", common);
        Side first = side("--baseline", baseline);
        Side second = side("--candidate", candidate);
        top.put("install", first.folder() == null ? "auto" : first.folder());
        Map<String, Object> variants = new LinkedHashMap<>();
        variants.put("baseline", Map.of("settings", first.settings()));
        variants.put(
                "candidate",
                second.folder() == null
                        ? Map.of("settings", second.settings())
                        : Map.of("settings", second.settings(), "install", second.folder()));
        top.put("variants", variants);
        Section section = Section.of("versus", top, PlanReader.KEYS);
        Plan plan = PlanReader.read(section, folder, PlanReader.Overrides.NONE, environment);
        return keys.containsKey("experiment")
                ? plan
                : PlanReader.read(section, folder, new PlanReader.Overrides(name(plan), null, null, null), environment);
    }

    private void addPgbench(Map<String, Object> top, Map<String, List<String>> dimensions) {
        if (PgbenchCommand.in(command).isEmpty() && SysbenchCommand.in(command).isPresent()) {
            throw Failure.badInput(
                    "versus pairs its sides, and " + PlanDesign.SYSBENCH_CANNOT
                            + "; 'pgtremor sweep' runs it interleaved, from a plan with a line such as 'sysbench: [oltp_read_only]'");
        }
        int position = PgbenchCommand.in(command)
                .orElseThrow(
                        () -> Failure.badInput("versus needs a pgbench command after --, such as: -- pgbench -S -c 4"))
                .invocation()
                .position();
        List<String> arguments = command.subList(position + 1, command.size());
        SweepArguments parsed = new Pgbench().sweepArguments(arguments).orElseThrow();
        Optional.ofNullable(parsed.planKeys().get("duration")).ifPresent(word -> {
            throw Failure.badInput(
                    "leave out " + Figures.printable(word)
                            + ": versus stops when its verdict is settled. --budget limits the study, and --duration sets each run's length");
        });
        if (parsed.namesConnection() || parsed.planKeys().containsKey("init")) {
            throw Failure.badInput(
                    "versus makes its own servers and tables, so pgbench takes no host, port, user, database or -i."
                            + " --scale sets the tables' size; for a server of yours, write a plan with 'design: paired'");
        }
        new PgbenchInTurns(arguments).scale().ifPresent(scale -> dimensions.putIfAbsent(Point.SCALE, List.of(scale)));
        top.put("pgbench", new ArrayList<>(arguments));
        if (!command.get(0).equals("pgbench")) {
            top.put("client", new ArrayList<>(command.subList(0, position + 1)));
        }
    }

    /** A piece that is neither a setting nor a path goes on with the value before it, as in a list of libraries. */
    private static Side side(String flag, String text) {
        String folder = null;
        String last = null;
        Map<String, String> settings = new LinkedHashMap<>();
        for (String piece : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            if (SETTING.matcher(piece).matches()) {
                last = piece.substring(0, piece.indexOf('='));
                settings.put(last, piece.substring(last.length() + 1));
            } else if (last != null && !piece.matches("(?s)[~.]*/.*")) {
                settings.merge(last, piece, (value, more) -> value + "," + more);
            } else if (folder == null && !piece.isEmpty()) {
                folder = piece;
            } else {
                throw Failure.badInput(flag + ": '" + Figures.printable(text)
                        + "' is not one installation's folder, settings as NAME=VALUE, or both, joined by commas");
            }
        }
        return new Side(folder, settings);
    }

    private static String name(Plan plan) {
        Digest digest = new Digest().add(plan.variants() + " " + plan.points() + " " + plan.paired());
        for (Variant variant : plan.variants()) {
            if (variant.server() instanceof Variant.Installed server && server.folder() != null) {
                Installation.in(server.folder()).ifPresent(installation -> digest.add(installation.build()));
            }
        }
        return "versus-" + digest.hex().substring(0, 6);
    }
}
