package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Step;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Carries out one variant's hooks and warm-ups.
 *
 * @param scratch a folder of ours, for what their programs print
 * @param variables further ones for those programs
 */
record StepRunner(
        VariantCommands commands,
        ServerUnderTest server,
        Path scratch,
        Interruption interruption,
        Map<String, String> variables) {
    static final String RUN_FOLDER = "PGTREMOR_RUN_DIR";

    /** The extension is made inside a transaction that is rolled back, so the database is left as it was. */
    private static final String PREWARM = """
            begin;
            create extension if not exists pg_prewarm;
            select sum(pg_prewarm(oid)) from pg_class
             where relkind in ('r', 'i', 'm', 't') and relpersistence <> 't' and oid >= 16384;
            rollback""";

    /** For the hooks during and after a run, which get its id and a folder that is kept. */
    StepRunner ofRun(String run) {
        return new StepRunner(
                commands,
                server,
                scratch,
                interruption,
                Map.of(
                        "PGTREMOR_RUN",
                        run,
                        RUN_FOLDER,
                        Folders.createPrivate(scratch.resolve("runs").resolve(run))
                                .toAbsolutePath()
                                .toString()));
    }

    /** Stops with an error at the first step that fails. {@code repeat} is 0 outside any run. */
    void run(String hook, List<Step> steps, Point point, int repeat) {
        for (Step step : steps) {
            interruption.check();
            Optional<String> problem = step instanceof Step.Shell
                    ? program(List.of("/bin/sh", "-c", step.text()), point, repeat)
                    : inDatabase(step, point, repeat);
            if (problem.isPresent()) {
                throw Failure.badInput(Secrets.NONE.hide("the " + hook + " step '"
                        + Figures.printable(step.text().strip()) + "' of "
                        + commands.variant().name() + " failed: " + problem.get()));
            }
        }
    }

    /** Whatever goes wrong here will go wrong in the run too, and is recorded there. */
    void warmUp(Point point, int repeat) {
        if (!commands.plan().warmup().isZero()) {
            program(commands.run(point, commands.plan().warmup()), point, repeat);
        }
    }

    /** The grid's values reach a program here alone, and are never part of its command. */
    Map<String, String> environment(Point point, int repeat) {
        Map<String, String> environment = server.environment(point);
        environment.putAll(variables);
        environment.put("PGTREMOR_EXPERIMENT", commands.plan().experiment());
        environment.put("PGTREMOR_VARIANT", commands.variant().name());
        environment.put(
                "PGTREMOR_REVISION", requireNonNullElse(commands.variant().revision(), ""));
        environment.put("PGTREMOR_REPEAT", String.valueOf(repeat));
        point.values()
                .values()
                .forEach((name, value) -> environment.put("PGTREMOR_PARAM_" + name.toUpperCase(Locale.ROOT), value));
        return environment;
    }

    private Optional<String> inDatabase(Step step, Point point, int repeat) {
        server.awaitReady(point);
        if (!(step instanceof Step.BuiltIn builtIn)) {
            return sql(step.text(), point);
        }
        return switch (builtIn) {
            case INIT -> init(point, repeat);
            case VACUUM_FREEZE -> sql("vacuum (freeze, analyze)", point);
            case PREWARM -> sql(PREWARM, point);
            case CHECKPOINT -> sql("checkpoint", point);
        };
    }

    private Optional<String> init(Point point, int repeat) {
        for (List<String> words : commands.init(point)) {
            Optional<String> problem = program(words, point, repeat);
            if (problem.isPresent()) {
                return problem;
            }
        }
        return Optional.empty();
    }

    private Optional<String> sql(String text, Point point) {
        try (Connection connection = server.connect(point);
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            return interruption.during(() -> cancel(statement), () -> execute(statement, text));
        } catch (SQLException e) {
            return Optional.of(Failure.reason(e));
        }
    }

    private static Optional<String> execute(Statement statement, String text) {
        try {
            statement.execute(text);
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(Failure.reason(e));
        }
    }

    private static void cancel(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException alreadyOver) {
            // Then there is nothing to wait for.
        }
    }

    /** Output goes to a file: a server that a hook starts would hold a pipe open for ever. */
    ProcessBuilder command(List<String> words, Path log, Point point, int repeat) {
        ProcessBuilder program = new ProcessBuilder(words)
                .directory(commands.plan().folder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        program.environment().clear();
        program.environment().putAll(environment(point, repeat));
        return program;
    }

    private Optional<String> program(List<String> words, Point point, int repeat) {
        Path log = scratch.resolve("step.log");
        ProcessBuilder program = command(words, log, point, repeat).redirectInput(new File("/dev/null"));
        try {
            Folders.remove(log);
            Process process = program.start();
            Runnable end = () -> Stream.concat(Stream.of(process.toHandle()), process.descendants())
                    .toList()
                    .forEach(ProcessHandle::destroy);
            int status = interruption.during(end, () -> process.onExit().join().exitValue());
            return status == 0
                    ? Optional.empty()
                    : Optional.of(("it exited with " + status + "\n" + Programs.endOf(log)).strip());
        } catch (IOException e) {
            return Optional.of(Failure.reason(e));
        }
    }
}
