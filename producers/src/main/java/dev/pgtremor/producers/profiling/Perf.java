package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.Profile.CallGraph;
import dev.pgtremor.producers.sampling.ServerProcesses;
import dev.pgtremor.producers.sampling.Subject;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Linux's perf, once it is known to work here. Each of its notes is said once, however many servers it profiles. */
public final class Perf {
    /**
     * What perf's timer is bound to. No rate is a multiple of a timer's, so that it does not keep meeting the same work. Each
     * scope has a rate of its own, so that a verdict sees when its sides were not slowed alike.
     */
    private enum Scope {
        /** The timer runs on through context switches, so only the samples themselves cost time. */
        CPUS(299),
        /** The timer runs on through a switch between two processes that have inherited it from the same ancestor. */
        DESCENDANTS(499),
        /** The timer is set anew at each context switch, which costs less if the kernel's own tick mostly comes first. */
        PROCESSES(199);

        final int frequencyHz;

        Scope(int frequencyHz) {
            this.frequencyHz = frequencyHz;
        }
    }

    /** Each of these samples copies {@link #DWARF_STACK_BYTES}, and is slow to unwind. */
    private static final int DWARF_FREQUENCY_HZ = 97;

    /** PostgreSQL keeps pages on its stack, so perf's usual 8 KB would often not reach the outer frames. */
    private static final int DWARF_STACK_BYTES = 32_768;

    /** perf opens a file for each process and CPU, and reads each one's memory map. */
    private static final int MOST_IDLE_SESSIONS = 100;

    /** perf gives up if a process ends just while it attaches. */
    private static final int MOST_TRIES = 3;

    private static final String INSTALL =
            "Install it: apt install linux-perf on Debian, linux-tools-$(uname -r) on Ubuntu, or dnf install perf.";

    private final Path program;
    private final boolean kernel;
    private final boolean wholeCpus;
    private final @Nullable CallGraph asked;
    private final Consumer<String> notes;
    private final Set<String> said = ConcurrentHashMap.newKeySet();

    private Perf(Path program, boolean kernel, boolean wholeCpus, @Nullable CallGraph asked, Consumer<String> notes) {
        this.program = program;
        this.wholeCpus = wholeCpus;
        this.kernel = kernel;
        this.asked = asked;
        this.notes = notes;
    }

    /**
     * Finds perf on PATH and tries it. Fails with the remedy if it is missing or may not be used.
     *
     * @param callGraph null for stacks where a server's build has frame pointers, and else a flat profile
     */
    public static Perf find(@Nullable CallGraph callGraph, Consumer<String> notes) {
        return at(
                Programs.onPath("perf")
                        .orElseThrow(
                                () -> Failure.unreachable("a profile needs perf, which is not on PATH. " + INSTALL)),
                callGraph,
                notes);
    }

    /** The same for the perf in this file. */
    public static Perf at(Path program, @Nullable CallGraph callGraph, Consumer<String> notes) {
        // Unwinding by DWARF is too slow to be spent on other processes' samples.
        if (callGraph != CallGraph.DWARF && tryOut(program, "cpu-clock:k", "-a").exitStatus() == 0) {
            return new Perf(program, true, true, callGraph, notes);
        }
        if (tryOut(program, "cpu-clock:k").exitStatus() == 0) {
            return new Perf(program, true, false, callGraph, notes);
        }
        Programs.Outcome userSpace = tryOut(program, "cpu-clock:u");
        if (userSpace.exitStatus() != 0) {
            throw refusal("perf cannot be used here", userSpace.output());
        }
        notes.accept("only user space may be profiled, so the server's time in the kernel is left out. "
                + "sysctl kernel.perf_event_paranoid=1 kernel.kptr_restrict=0 lets perf see that too.");
        return new Perf(program, false, false, callGraph, notes);
    }

    /** Begins to sample the server that a subject's samplers have found, without the sampler's own backend. */
    public Profiler attach(Subject subject) {
        long postmaster = subject.postmaster();
        if (postmaster == 0) {
            throw Failure.unreachable(
                    subject.samplersBackend() == 0
                            ? "a profile finds the server through the sampler's connection, and there is none; --db names another way in"
                            : "the server's processes are not to be seen on this host, so they cannot be profiled from here. "
                                    + "Give this run a --name, and start 'pgtremor agent --run NAME --profile' beside the server.");
        }
        Profiler profiler = attach(postmaster);
        profiler.ignore(subject.samplersBackend());
        return profiler;
    }

    /** Begins to sample a server of this host, with the processes that it starts later. Returns when it does, or fails with the remedy. */
    public Profiler attach(long postmasterPid) {
        ServerProcesses server = new ServerProcesses(postmasterPid);
        List<ServerBuild> builds = List.of(ServerBuild.of(postmasterPid));
        if (wholeCpus) {
            return start(Scope.CPUS, List.of("-a"), builds, postmasterPid);
        }
        for (int tries = 1; ; tries++) {
            long[] pids = worthAttaching(server);
            String listed = LongStream.of(pids).mapToObj(String::valueOf).collect(Collectors.joining(","));
            try {
                return start(Scope.PROCESSES, List.of("-p", listed), builds, postmasterPid);
            } catch (Failure e) {
                if (tries == MOST_TRIES || LongStream.of(pids).allMatch(pid -> Files.exists(Path.of("/proc/" + pid)))) {
                    throw e;
                }
            }
        }
    }

    /**
     * Begins to sample all that the calling thread starts from now on, which is to be servers and their clients. Each server
     * then gets a {@link Profiler#open window}.
     *
     * <p>Where perf may not sample whole CPUs, this costs a benchmark far less than {@link #attach}.
     *
     * @param executables those of the servers. They get stacks by frame pointers only if all of them have those.
     */
    public Profiler follow(List<Path> executables) {
        List<ServerBuild> builds = executables.stream().map(ServerBuild::of).toList();
        if (wholeCpus) {
            return start(Scope.CPUS, List.of("-a"), builds, 0);
        }
        try {
            String thread = Files.readSymbolicLink(Path.of("/proc/thread-self"))
                    .toFile()
                    .getName();
            return start(Scope.DESCENDANTS, List.of("-t", thread, "--inherit"), builds, 0);
        } catch (IOException e) {
            throw Failure.unreachable("a profile needs Linux's /proc (" + Failure.reason(e) + ")", e);
        }
    }

    private Profiler start(Scope scope, List<String> target, List<ServerBuild> builds, long postmaster) {
        boolean framePointers = builds.stream().allMatch(ServerBuild::framePointers);
        CallGraph callGraph = asked != null ? asked : framePointers ? CallGraph.FRAME_POINTERS : CallGraph.FLAT;
        int frequencyHz = callGraph == CallGraph.DWARF ? DWARF_FREQUENCY_HZ : scope.frequencyHz;
        Profile.Method method =
                builds.get(0).profiledBy(new Profile.Method(frequencyHz, callGraph, kernel, false, null));
        boolean seesOthers = scope != Scope.PROCESSES;
        Profiler profiler = new Profiler(
                List.of(record(method, target), script(seesOthers)),
                method,
                new ProcessTree(postmaster, seesOthers),
                this::note);
        if (!profiler.awaitSampling()) {
            profiler.close();
            throw refusal("perf cannot profile the server", profiler.complaints());
        }
        builds.forEach(build -> advise(build.profiledBy(method), build));
        if (scope != Scope.CPUS && callGraph != CallGraph.DWARF) {
            note(
                    "perf may not sample whole CPUs here, so it adds to each context switch of the server, which slows short "
                            + "transactions. sysctl kernel.perf_event_paranoid=0 avoids that.");
        }
        return profiler;
    }

    private void advise(Profile.Method method, ServerBuild build) {
        String more = asked == null && method.callGraph() == CallGraph.FLAT
                ? ". For call stacks, build the server with -fno-omit-frame-pointer, or ask for the call graph dwarf."
                : method.callGraph() == CallGraph.FRAME_POINTERS && !build.framePointers()
                        ? ". The server seems to have no frame pointers, so the callers will be wrong."
                        : "";
        note("profiling the server: " + method.describe() + more);
        if (!build.symbols()) {
            note(
                    "the server has no symbol table, so the time of its static functions is booked to [postgres]. "
                            + "Install its debugging symbols, such as postgresql-NN-dbgsym, or profile a build that is not stripped.");
        }
    }

    private long[] worthAttaching(ServerProcesses server) {
        long[] children = server.children();
        long[] busy = LongStream.of(children).filter(pid -> !server.isIdle(pid)).toArray();
        boolean tooMany = children.length - busy.length > MOST_IDLE_SESSIONS;
        if (tooMany) {
            note("over " + MOST_IDLE_SESSIONS + " sessions are idle as the profile begins, so those are not profiled");
        }
        return LongStream.concat(LongStream.of(server.postmaster()), LongStream.of(tooMany ? busy : children))
                .toArray();
    }

    /** It takes commands on its standard input, acknowledges them on its standard error, and keeps no file. */
    private ProcessBuilder record(Profile.Method method, List<String> target) {
        List<String> words = recording(program, wholeCpus ? "cpu-clock:I" : kernel ? "cpu-clock" : "cpu-clock:u");
        words.addAll(List.of("-F", String.valueOf(method.frequencyHz()), "--control", "fd:0,2", "-o", "-"));
        words.addAll(target);
        words.addAll(
                switch (method.callGraph()) {
                    // Two at once must fit into the memory that a user may lock.
                    case FLAT -> List.of("-m", "32");
                    case FRAME_POINTERS -> List.of("-m", "32", "--call-graph", "fp");
                    case DWARF -> List.of("--call-graph", "dwarf," + DWARF_STACK_BYTES);
                });
        return command(words);
    }

    private ProcessBuilder script(boolean withForks) {
        List<String> words = new ArrayList<>(
                List.of(program.toString(), "script", "-i", "-", "--no-inline", "-F", PerfScript.FIELDS));
        if (withForks) {
            words.add("--show-task-events");
        }
        return command(words);
    }

    private static Programs.Outcome tryOut(Path program, String event, String... flags) {
        List<String> words = recording(program, event);
        words.addAll(List.of(flags));
        words.addAll(List.of("-m", "1", "-o", "/dev/null", "--", "true"));
        return Programs.run(command(words));
    }

    /** The monotonic clock is that of System.nanoTime. Without BPF's events, perf ends a second sooner. */
    private static List<String> recording(Path program, String event) {
        return new ArrayList<>(List.of(
                program.toString(), "record", "-e", event, "-k", "CLOCK_MONOTONIC", "-B", "-N", "--no-bpf-event"));
    }

    /** The user's own settings could change what it prints, or make it fetch symbols in mid-run. */
    private static ProcessBuilder command(List<String> words) {
        ProcessBuilder builder = new ProcessBuilder(Programs.inOwnSession(words));
        builder.environment().put("PERF_CONFIG", "/dev/null");
        builder.environment().put("LC_ALL", "C");
        builder.environment().remove("DEBUGINFOD_URLS");
        return builder;
    }

    private static Failure refusal(String what, String output) {
        String remedy;
        if (output.matches("(?is).*(paranoid|permission|not permitted|is limited).*")) {
            remedy = "Run pgtremor as the server's own user with sysctl kernel.perf_event_paranoid=1, or as root. "
                    + "A container also needs --cap-add PERFMON. Here perf_event_paranoid is " + paranoia() + ".";
        } else if (output.contains("unknown option")) {
            remedy = "It takes perf 5.12 or newer.";
        } else {
            remedy = output.contains("not found for kernel") ? INSTALL : "Try: perf record -e cpu-clock true";
        }
        return Failure.unreachable(what + " (" + gist(output) + "). " + remedy);
    }

    /** The line of perf's messages that says what went wrong. */
    static String gist(String output) {
        return output.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.matches("(?i)(error|warning):|\\[ perf record.*"))
                .findFirst()
                .map(line -> Figures.printable(line.replaceFirst("\\.$", "")))
                .orElse("it gave no reason");
    }

    private static String paranoia() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/perf_event_paranoid"))
                    .get(0);
        } catch (IOException noSuchSetting) {
            return "unknown";
        }
    }

    private void note(String text) {
        if (said.add(text)) {
            notes.accept(text);
        }
    }
}
