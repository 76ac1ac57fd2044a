package dev.pgtremor.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.pgtremor.core.results.Warning;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command's streams. Results go to standard output, and everything else to standard error. */
public final class Console {
    private final InputStream in;
    private final PrintStream out;
    private final PrintStream err;

    /** Null unless the command is the whole process. */
    private final @Nullable StandardOutput standardOutput;

    /** A console on a caller's streams. The command leaves the process's signals and logging alone. */
    public Console(InputStream in, PrintStream out, PrintStream err) {
        this(in, out, err, null);
    }

    private Console(InputStream in, PrintStream out, PrintStream err, @Nullable StandardOutput standardOutput) {
        this.in = in;
        this.out = out;
        this.err = err;
        this.standardOutput = standardOutput;
    }

    /** The console of a command that is the whole process. It writes UTF-8 whatever the locale. */
    public static Console standard() {
        StandardOutput out = new StandardOutput();
        System.setOut(new PrintStream(out, true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        return new Console(System.in, System.out, System.err, out);
    }

    public InputStream in() {
        return in;
    }

    public PrintStream out() {
        return out;
    }

    public PrintStream err() {
        return err;
    }

    public boolean ownsProcess() {
        return standardOutput != null;
    }

    /** Why results did not reach standard output, if any did not. */
    public Optional<String> outputFailure() {
        if (!out.checkError()) {
            return Optional.empty();
        }
        return standardOutput == null ? Optional.of("the write failed") : standardOutput.failure();
    }

    public void note(String text) {
        err.println("pgtremor: " + text);
    }

    public void warn(List<Warning> warnings) {
        warnings.forEach(warning -> note("warning: " + warning.describe()));
    }

    /** Prints a result as JSON, in which an unknown value is null. */
    public void printJson(Object document) {
        try {
            out.println(JsonMapper.builder()
                    .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                    .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                    .build()
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(document));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether standard error is a terminal. Only Linux can tell. */
    public boolean onTerminal() {
        try {
            return ownsProcess()
                    && Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
                            .toString()
                            .matches("/dev/(pts/|tty).*");
        } catch (IOException notLinux) {
            return false;
        }
    }

    /** Ends the process by SIGINT, if that signal can have come from a terminal. */
    public void dieOfCtrlC() throws IOException, InterruptedException {
        if (ownsProcess()) {
            Signals.dieOfCtrlC();
        }
    }

    /** Calls the handler with "INT", "TERM" or "HUP" when the process gets that signal, on a new thread each time. */
    public void onStop(Consumer<String> handler) {
        if (ownsProcess()) {
            Signals.onStop(handler);
        }
    }
}
