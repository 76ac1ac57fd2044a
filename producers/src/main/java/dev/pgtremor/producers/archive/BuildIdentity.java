package dev.pgtremor.producers.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.runs.RunReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Tells this build of pgtremor from any other, which might come to other findings from the same archive. */
final class BuildIdentity {
    /** Empty if the code cannot be found on disk. */
    static final Optional<String> CURRENT = current();

    private BuildIdentity() {}

    /** A jar counts with its content and the names of the libraries beside it, and a folder with its files' times. */
    static String of(List<Path> code) throws IOException {
        CRC32C sum = new CRC32C();
        sum.update(System.getProperty("java.version").getBytes(UTF_8));
        for (Path place : code) {
            boolean folder = Files.isDirectory(place);
            if (!folder) {
                sum.update(Files.readAllBytes(place));
            }
            try (Stream<Path> files = folder ? Files.walk(place) : Files.list(place.resolveSibling(""))) {
                files.map(file -> file.getFileName()
                                + (folder ? " " + file.toFile().lastModified() : ""))
                        .sorted()
                        .forEach(name -> sum.update(name.getBytes(UTF_8)));
            }
        }
        return Long.toHexString(sum.getValue());
    }

    private static Optional<String> current() {
        try {
            List<Path> code = new ArrayList<>();
            // One module analyses, and the other reads the archives.
            for (Class<?> type : List.of(RunReport.class, ArchiveReader.class)) {
                CodeSource source = type.getProtectionDomain().getCodeSource();
                if (source == null || !source.getLocation().getProtocol().equals("file")) {
                    return Optional.empty();
                }
                code.add(Path.of(source.getLocation().toURI()));
            }
            return Optional.of(of(code));
        } catch (IOException | UncheckedIOException | URISyntaxException unknown) {
            return Optional.empty();
        }
    }
}
