package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Checks a plan against the machine and the servers, and changes nothing in them. */
public final class Preflight {
    /** No socket can be there, so the tool stops as soon as it has read its options and its scripts. */
    private static final String NOWHERE = "/dev/null/no-server";

    private Preflight() {}

    /** Fails on a mistake in the plan. Returns what is wrong with the installations and servers that it names. */
    public static List<Failure> check(Plan plan, Host host) {
        Map<String, Failure> problems = new LinkedHashMap<>();
        Consumer<Runnable> noting = check -> {
            try {
                check.run();
            } catch (Failure e) {
                problems.putIfAbsent(e.getMessage(), e);
            }
        };
        Plan.Profiling profiling = plan.profiling();
        if (profiling != null) {
            noting.accept(() -> Perf.find(profiling.callGraph(), saidWhenItRuns -> {}));
        }
        if (plan.paired() != null) {
            PairedChecks.check(plan, host, noting);
        }
        for (Variant variant : plan.variants()) {
            List<String> client = new ArrayList<>();
            noting.accept(() -> client.addAll(host.client(plan, variant)));
            VariantCommands commands = new VariantCommands(plan, variant, client);
            checkSlots(commands);
            if (!client.isEmpty() && !exists(client.get(0))) {
                noting.accept(() -> requireProgram(client.get(0), "client", variant));
            } else if (!client.isEmpty()) {
                checkArguments(commands, host);
            }
            if (variant.server() instanceof Variant.Installed server) {
                noting.accept(() -> host.installation(variant, server));
                noting.accept(() ->
                        server.wrapper().stream().limit(1).forEach(name -> requireProgram(name, "wrapper", variant)));
            } else if (variant.server() instanceof Variant.Existing server) {
                noting.accept(() ->
                        new UsersServer(variant, server, host, Map.of(), new Interruption()).check(plan, commands));
            }
        }
        return List.copyOf(problems.values());
    }

    private static void checkSlots(VariantCommands commands) {
        int needed = commands.mostConnections();
        String slots = commands.variant().settings().getOrDefault("max_connections", "");
        if (slots.matches("\\d{1,9}") && Integer.parseInt(slots) <= needed) {
            throw Failure.badInput(commands.variant().name() + " sets max_connections to " + slots
                    + ", and the grid needs " + needed + " and one for pgtremor; raise it, or leave it out");
        }
    }

    /** Once for each script, for the other dimensions are numbers that the plan's reader has checked. */
    private static void checkArguments(VariantCommands commands, Host host) {
        Plan plan = commands.plan();
        Set<Optional<String>> seen = new HashSet<>();
        for (Point point : plan.points()) {
            if (seen.add(Optional.ofNullable(point.values().get(Point.SCRIPT)))) {
                ProcessBuilder tool = new ProcessBuilder(commands.run(point, Duration.ofSeconds(1)));
                tool.environment().clear();
                tool.environment().putAll(host.environment());
                tool.environment().keySet().removeIf(name -> name.startsWith("PG"));
                tool.environment().put("PGHOST", NOWHERE);
                String said = Programs.run(tool).output();
                if (!said.contains(NOWHERE)) {
                    throw Failure.badInput(commands.variant().tool() + " does not take the arguments of "
                            + commands.variant().name() + ":\n" + said.strip());
                }
            }
        }
    }

    private static void requireProgram(String name, String role, Variant variant) {
        if (!exists(name)) {
            throw Failure.unreachable(
                    "the " + role + " of " + variant.name() + " is missing: " + name + " was not found");
        }
    }

    private static boolean exists(String program) {
        return program.contains("/")
                ? Programs.runnable(Path.of(program))
                : Programs.onPath(program).isPresent();
    }
}
