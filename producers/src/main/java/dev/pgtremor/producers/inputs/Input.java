package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Contents;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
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

    /** All its lines, for a file that is meant to be a table. */
    public List<String> text(InputStream standardInput) {
        try (SavedFile saved = saved(standardInput)) {
            return TableText.linesOf(saved);
        } catch (IOException e) {
            throw cannotRead(e);
        }
    }

    /** The same, with the process's own standard input. */
    public List<String> text() {
        return text(System.in);
    }

    /** @deprecated Use {@link ImportLoop}. */
    @Deprecated
    public boolean read(ImportOptions options, RunVisitor visitor, Consumer<String> text, Consumer<Warning> warnings) {
        return new Batch(List.of(this)).read(this, options, visitor, text, warnings);
    }

    /** @deprecated Use {@link ImportLoop}. */
    @Deprecated
    public List<RunResult> figures(List<String> text, TableOptions tables, Consumer<Warning> warnings) {
        return TableFormat.runs(saved(System.in), Contents.of(name(), text, List.of()), tables, warnings);
    }

    SavedFile saved(InputStream standardInput) {
        return new SavedFile(file, named, standardInput);
    }

    Failure cannotRead(Exception cause) {
        return Failure.badInput("cannot read " + name() + " (" + Failure.reason(cause) + ")", cause);
    }
}
