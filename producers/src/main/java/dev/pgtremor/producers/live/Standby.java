package dev.pgtremor.producers.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.PrivateFiles;
import dev.pgtremor.producers.spool.Handover;
import dev.pgtremor.producers.spool.Spool;
import dev.pgtremor.producers.tools.ToolCommand;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Lets a benchmark outlive {@code kill -9} of this process.
 *
 * <p>The benchmark writes into two named pipes, which we read. A sleeping shell holds them open as well, so the benchmark
 * gets no SIGPIPE when we die. The shell notices our death as the end of its standard input, and then starts a
 * {@link Relay} for each pipe. {@link KilledRuns} later completes the archive from the spool. The benchmark stays our own
 * child in our process group, so signals and its exit status work as they would without all this.
 */
final class Standby {
    /**
     * Opening a pipe for both reading and writing first means that no open can block. Ctrl-C and a hangup are for the
     * benchmark: the relays end when it does. If Java cannot start, cat still keeps the benchmark going.
     */
    private static final String SCRIPT = """
            trap '' INT HUP QUIT
            pipes=$1 spool=$2 java=$3 relay=$4
            exec 5<>"$5" 3<"$5" 5<>"$6" 4<"$6" 5>&-
            read -r started benchmark
            rm -rf "$pipes"
            read -r dismissed && exit
            relay() {
              CLASSPATH=$PGTREMOR_RELAY_CLASSES "$java" -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xmx48m \\
                "$relay" "$spool" "$1" "$benchmark" || cat || cat >/dev/null
            }
            (echo "pgtremor: run was killed. The benchmark goes on; once it ends, the next command completes its archive." >&2)
            relay "$7" <&3 &
            relay "$8" <&4 >&2
            wait
            """;

    private final ArchiveStore store;
    private final Path pipes;
    private final Path spoolFile;
    private final Spool spool;
    private final Process shell;
    private final @Nullable Double periodS;
    private @Nullable String run;
    private int place = -1;
    private long benchmarkPid;

    /** A started benchmark and its two streams. */
    record Started(Process process, InputStream out, InputStream err) {
        static Started of(Process process) {
            return new Started(process, process.getInputStream(), process.getErrorStream());
        }
    }

    private Standby(ArchiveStore store, Benchmark benchmark, Secrets secrets, Path pipes) throws IOException {
        this.store = store;
        this.pipes = pipes;
        Optional<ToolCommand> tool = benchmark.tool();
        periodS = tool.map(ToolCommand::periodS).orElse(null);
        spoolFile = store.writers().resolve(UUID.randomUUID() + ".spool").toAbsolutePath();
        spool = new Spool(spoolFile, secrets);
        boolean piped = benchmark.words().isEmpty();
        String out = piped
                ? "/proc/" + ProcessHandle.current().pid() + "/fd/0"
                : pipes.resolve("out").toString();
        String err = pipes.resolve("err").toString();
        if (new ProcessBuilder("mkfifo", pipes.resolve("out").toString(), err)
                        .start()
                        .onExit()
                        .join()
                        .exitValue()
                != 0) {
            throw new IOException("mkfifo failed in " + pipes);
        }
        ProcessBuilder builder = new ProcessBuilder(
                        "/bin/sh",
                        "-c",
                        SCRIPT,
                        "pgtremor-standby",
                        pipes.toString(),
                        spoolFile.toString(),
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        Relay.class.getName(),
                        out,
                        err,
                        tool.map(ToolCommand::unaskedOut).orElse(""),
                        tool.map(ToolCommand::unaskedErr).orElse(""))
                .redirectOutput(Redirect.INHERIT)
                .redirectError(Redirect.INHERIT);
        builder.environment().put(Relay.SECRETS, Relay.encode(secrets));
        builder.environment().put("PGTREMOR_RELAY_CLASSES", System.getProperty("java.class.path"));
        shell = builder.start();
        if (piped) {
            tell("started");
        }
    }

    /** Returns null, with a note, if no standby can be had. The benchmark then runs without one. */
    static @Nullable Standby start(ArchiveStore store, Benchmark benchmark, Secrets secrets, Consumer<String> notes) {
        Path pipes = null;
        try {
            pipes = Files.createTempDirectory("pgtremor-pipes-");
            return new Standby(store, benchmark, secrets, pipes);
        } catch (IOException e) {
            FileUtils.deleteQuietly(pipes == null ? null : pipes.toFile());
            notes.accept("the benchmark will end if pgtremor is killed, because its output cannot be kept open ("
                    + Failure.reason(e) + ")");
            return null;
        }
    }

    /** Starts the benchmark with its output in the pipes. */
    Started launch(ProcessBuilder builder) throws IOException {
        File out = pipes.resolve("out").toFile();
        File err = pipes.resolve("err").toFile();
        // While these two are open, opening either end of a pipe does not wait for the other end.
        try (RandomAccessFile holdOut = new RandomAccessFile(out, "rw");
                RandomAccessFile holdErr = new RandomAccessFile(err, "rw")) {
            InputStream outStream = new FileInputStream(out);
            InputStream errStream = new FileInputStream(err);
            Process process = builder.redirectOutput(out).redirectError(err).start();
            tell("started " + process.pid());
            benchmarkStarted(process.pid());
            return new Started(process, outStream, errStream);
        }
    }

    /** Keeps a line that is about to be shown, in case we die before it is archived. */
    void keep(String line) {
        spool.addFigures(line);
    }

    synchronized void runBegan(String id) {
        place++;
        runReplaced(id);
    }

    /** The run at the same place of the output goes on under another id. */
    synchronized void runReplaced(String id) {
        removeHandover();
        run = id;
        writeHandover();
    }

    /** The benchmark is over, or never started. */
    synchronized void dismiss() {
        removeHandover();
        FileUtils.deleteQuietly(spoolFile.toFile());
        tell("started\ndismissed");
        shell.onExit().completeOnTimeout(shell, 2, TimeUnit.SECONDS).join();
        FileUtils.deleteQuietly(pipes.toFile());
    }

    private synchronized void benchmarkStarted(long pid) {
        benchmarkPid = pid;
        writeHandover();
    }

    private void writeHandover() {
        try {
            if (!Files.exists(spoolFile)) {
                PrivateFiles.replace(spoolFile, new byte[0]);
            }
            new Handover(String.valueOf(spoolFile.getFileName()), shell.pid(), benchmarkPid, place, periodS)
                    .write(store.handover(requireNonNull(run)));
        } catch (IOException diskFull) {
            // The archive warns of that. The benchmark would still outlive us, but its archive would stay incomplete.
        }
    }

    private void removeHandover() {
        if (run != null) {
            FileUtils.deleteQuietly(store.handover(run).toFile());
        }
    }

    private void tell(String lines) {
        try {
            shell.getOutputStream().write((lines + "\n").getBytes(UTF_8));
            shell.getOutputStream().flush();
        } catch (IOException shellHasEnded) {
            // A signal to the whole process group ends it before us.
        }
    }
}
