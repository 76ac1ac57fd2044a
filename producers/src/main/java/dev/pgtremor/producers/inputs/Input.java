package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.BareNumbers;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A file to read, or standard input.
 *
 * @param file null for standard input
 * @param named the user named it, rather than a folder that holds it
 */
public record Input(@Nullable Path file, boolean named) {

    public String name() {
        return file == null ? "standard input" : file.toString();
    }

    // These two are written out, since a JVM takes 20 ms to generate its first ones for a record.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Input that && Objects.equals(file, that.file) && named == that.named;
    }

    @Override
    public int hashCode() {
        return Objects.hash(file, named);
    }

    /**
     * Hands on the runs in it, and returns whether there were any.
     *
     * @param text gets each line too, unless it is an archive: it may turn out to be a table
     */
    public boolean read(ImportOptions options, RunVisitor visitor, Consumer<String> text, Consumer<Warning> warnings) {
        return read(options, visitor, text, warnings, summary -> Optional.empty());
    }

    boolean read(
            ImportOptions options,
            RunVisitor visitor,
            Consumer<String> text,
            Consumer<Warning> warnings,
            Function<Summary, Optional<LoggedRun>> companions) {
        FewWarnings limited = new FewWarnings(name(), warnings);
        boolean found = true;
        try (InputStream in = new BufferedInputStream(open())) {
            if (ThreadLogs.in(in)) {
                readLog(in, options, visitor, limited);
                return true;
            }
            Lines lines = Lines.strict(in);
            String first = lines.peekText();
            if (first == null) {
                throw Failure.badInput(
                        name() + " is empty; expected the output of pgbench or sysbench, an archive, or a table");
            }
            LongStream.range(0, lines.number()).forEach(blank -> text.accept(""));
            if (ArchiveReader.begins(first)) {
                ArchiveReader.read(lines, name(), visitor, limited);
            } else {
                found = new LogImport(lines, name(), options, visitor, limited, companions).read(text) > 0;
            }
            if (lines.truncated()) {
                warnings.accept(new Warning(name(), lines.number(), "the compressed file breaks off here"));
            }
        } catch (IOException e) {
            throw cannotRead(e);
        } finally {
            limited.finish();
        }
        return found;
    }

    /** A log of pgbench -l may have to be read twice, which a pipe does not allow. */
    private void readLog(InputStream in, ImportOptions options, RunVisitor visitor, Consumer<Warning> warnings)
            throws IOException {
        Path copy = Files.createTempFile("pgtremor-", ".log");
        try {
            try (OutputStream out = Files.newOutputStream(copy)) {
                in.transferTo(out);
            }
            List<LoggedRun> runs = new ThreadLogs(Map.of(copy, name()), warnings).read();
            for (int i = 0; i < runs.size(); i++) {
                runs.get(i).emit(i, options, visitor);
            }
        } finally {
            Files.delete(copy);
        }
    }

    /** All its lines, for a file that is meant to be a table. */
    public List<String> text() {
        TableText text = new TableText(name());
        try (Lines lines = Lines.strict(open())) {
            for (String line = lines.next(); line != null && text.add(line); ) {
                line = lines.next();
            }
            return text.lines();
        } catch (IOException e) {
            throw cannotRead(e);
        }
    }

    /** The runs in its lines, which held no tool's output: bare numbers, or a table. Fails if there are none. */
    public List<RunResult> figures(List<String> text, TableOptions tables, Consumer<Warning> warnings) {
        // A folder of logs often holds a sheet of their results too, which would count each run twice.
        return BareNumbers.read(name(), text, tables)
                .or(() -> named
                        ? TableRuns.read(name(), text, tables, warnings)
                                .map(arms -> arms.stream()
                                        .flatMap(arm -> arm.runs().stream())
                                        .toList())
                        : Optional.empty())
                .filter(found -> !found.isEmpty())
                .orElseThrow(this::holdsNoRun);
    }

    private Failure holdsNoRun() {
        return Failure.badInput(
                name()
                        + " holds no benchmark run; expected progress lines or a summary of pgbench or sysbench, a log of pgbench -l, an archive, a table, or bare numbers");
    }

    Failure cannotRead(Exception cause) {
        return Failure.badInput("cannot read " + name() + " (" + Failure.reason(cause) + ")", cause);
    }

    private InputStream open() throws IOException {
        return file == null ? SavedText.decode(System.in) : SavedText.open(file);
    }
}
