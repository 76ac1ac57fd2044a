package dev.pgtremor.postgres;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.ToolCache;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server with its pgbench.
 *
 * @param root the folder that holds all of it, so that a copy of the folder works too
 */
public record Installation(Path root, Path bin) {
    private static final List<String> NEEDED = List.of("initdb", "postgres", "pgbench");
    private static final String REMEDY =
            "PostgreSQL's initdb, postgres and pgbench were not found. Install them (apt install postgresql, dnf install postgresql-server postgresql-contrib, or brew install postgresql), or name their folder in PGTREMOR_POSTGRES_BIN.";

    /** The folder that the settings name; else the one on PATH; else the newest that packages installed; else a fetched one. */
    public static Installation find(@Nullable Path named, ToolCache cache) {
        if (named != null) {
            if (!complete(named)) {
                throw Failure.badInput("the setting postgres_bin names " + named + ", which lacks one of "
                        + String.join(", ", NEEDED) + "; name the bin folder of a PostgreSQL installation");
            }
            return at(named);
        }
        return onThisMachine().orElseGet(() -> fetched(cache));
    }

    /** The one in this folder, or in its bin folder. */
    public static Optional<Installation> in(Path folder) {
        return Stream.of(folder.resolve("bin"), folder)
                .filter(Installation::complete)
                .findFirst()
                .map(Installation::at);
    }

    /** The one on PATH, else the newest that packages installed. */
    public static Optional<Installation> onThisMachine() {
        return Programs.onPath("initdb")
                .map(Installation::realFolder)
                .filter(Installation::complete)
                .or(() -> newest(Path.of("/usr/lib/postgresql"), "\\d+"))
                .or(() -> newest(Path.of("/usr"), "pgsql-\\d+"))
                .map(Installation::at);
    }

    static Installation fetched(ToolCache cache) {
        // LLVM is most of the download, and serves only the JIT compiler.
        Path root = cache.unpacked(
                "postgresql", name -> name.matches("postgresql-(client-)?\\d+|lib(?!llvm|z3|perl|.*-perl).*"), REMEDY);
        return new Installation(
                root,
                newest(root.resolve("usr/lib/postgresql"), "\\d+").orElseThrow(() -> Failure.unreachable(REMEDY)));
    }

    public Path program(String name) {
        return bin.resolve(name);
    }

    /** A hash of the server's executable, which tells two builds of one version apart. */
    public String build() {
        try {
            return new Digest()
                    .add(Files.readAllBytes(program("postgres")))
                    .hex()
                    .substring(0, 12);
        } catch (IOException e) {
            throw Failure.unreachable("cannot read " + program("postgres") + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** What its programs need in their environment: a fetched installation brings libraries of its own. */
    public Map<String, String> environment() {
        String libraries = Stream.of("usr/lib", "lib")
                .flatMap(lib -> Folders.list(root.resolve(lib)).stream())
                .filter(folder -> folder.toString().contains("-linux-gnu")
                        && !folder.startsWith("/usr/lib")
                        && !folder.startsWith("/lib"))
                .map(Path::toString)
                .collect(joining(File.pathSeparator));
        return libraries.isEmpty() ? Map.of() : Map.of("LD_LIBRARY_PATH", libraries);
    }

    private static Installation at(Path bin) {
        Path absolute = bin.toAbsolutePath().normalize();
        return new Installation(absolute.resolve("..").normalize(), absolute);
    }

    private static Optional<Path> newest(Path parent, String name) {
        return Folders.list(parent).stream()
                .filter(folder -> folder.getFileName().toString().matches(name) && complete(folder.resolve("bin")))
                .max(Comparator.comparingInt(folder ->
                        Integer.parseInt(folder.getFileName().toString().replaceAll("\\D", ""))))
                .map(folder -> folder.resolve("bin"));
    }

    private static boolean complete(Path bin) {
        return NEEDED.stream().allMatch(name -> Programs.runnable(bin.resolve(name)));
    }

    private static Path realFolder(Path program) {
        try {
            return program.toRealPath().resolve("..").normalize();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
