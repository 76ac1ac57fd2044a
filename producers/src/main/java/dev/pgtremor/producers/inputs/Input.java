package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.BareNumbers;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A file to read, or standard input.
 *
 * @param file null for standard input
 * @param named the user named it, rather than a folder that holds it
 */
public record Input(@Nullable Path file, boolean named) {
    /** Someone whose file has more doubtful lines than this needs no list of them. */
    private static final int MOST_WARNINGS = 50;

    public String name() {
        return file == null ? "standard input" : file.toString();
    }

    /**
     * Hands on the runs in it, and returns whether there were any.
     *
     * @param text gets each line too, unless it is an archive: it may turn out to be a table
     */
    public boolean read(ImportOptions options, RunVisitor visitor, Consumer<String> text, Consumer<Warning> warnings) {
        AtomicLong count = new AtomicLong();
        Consumer<Warning> limited = warning -> {
            if (count.incrementAndGet() <= MOST_WARNINGS) {
                warnings.accept(warning);
            }
        };
        boolean found = true;
        try (Lines lines = open()) {
            String first = lines.peekText();
            if (first == null) {
                throw Failure.badInput(
                        name() + " is empty; expected the output of pgbench or sysbench, an archive, or a table");
            }
            LongStream.range(0, lines.number()).forEach(blank -> text.accept(""));
            if (ArchiveReader.begins(first)) {
                ArchiveReader.read(lines, name(), visitor, limited);
            } else {
                found = new LogImport(lines, name(), options, visitor, limited).read(text) > 0;
            }
            if (lines.truncated()) {
                warnings.accept(new Warning(name(), lines.number(), "the compressed file breaks off here"));
            }
        } catch (IOException e) {
            throw cannotRead(e);
        }
        if (count.get() > MOST_WARNINGS) {
            warnings.accept(
                    new Warning(name(), null, Figures.count(count.get() - MOST_WARNINGS, "more doubtful line")));
        }
        return found;
    }

    /** All its lines, for a file that is meant to be a table. */
    public List<String> text() {
        TableText text = new TableText(name());
        try (Lines lines = open()) {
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
                        + " holds no benchmark run; expected progress lines or a summary of pgbench or sysbench, an archive, a table, or bare numbers");
    }

    private Failure cannotRead(IOException cause) {
        return Failure.badInput("cannot read " + name() + " (" + Failure.reason(cause) + ")", cause);
    }

    private Lines open() throws IOException {
        return new Lines(file == null ? SavedText.decode(System.in) : SavedText.open(file));
    }
}
