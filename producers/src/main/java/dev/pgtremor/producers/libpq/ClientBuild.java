package dev.pgtremor.producers.libpq;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folders that are compiled into a client's libpq, as far as the client's place tells them.
 *
 * @param socketFolders where the server's socket is looked for, the likeliest first
 * @param configFolders where the system's pg_service.conf is looked for, the likeliest first
 */
record ClientBuild(List<String> socketFolders, List<Path> configFolders) {
    /** That of a distribution's package. Those of Debian, PGDG's RPMs and Fedora each have their own folder. */
    static final ClientBuild PACKAGED = new ClientBuild(
            List.of("/var/run/postgresql", "/run/postgresql", "/tmp"),
            Stream.of("/etc/postgresql-common", "/etc/sysconfig/pgsql", "/etc", "/usr/local/pgsql/etc")
                    .map(Path::of)
                    .toList());

    /** A build from source keeps its socket in /tmp, and its configuration beside its bin folder. */
    static ClientBuild of(Path program) {
        if (program.startsWith("/usr") && !program.startsWith("/usr/local")) {
            return PACKAGED;
        }
        Path etc = program.resolve("../../etc").normalize();
        return new ClientBuild(
                List.of("/tmp", "/var/run/postgresql", "/run/postgresql"),
                Stream.concat(Stream.of(etc, etc.resolve("postgresql")), PACKAGED.configFolders.stream())
                        .toList());
    }

    /** The file that a command's word runs, with links resolved. */
    static Optional<Path> locate(String word, Map<String, String> environment) {
        Stream<Path> places = word.contains("/")
                ? Stream.of(Path.of(word))
                : Stream.of(environment.getOrDefault("PATH", "").split(":", -1)).map(folder -> Path.of(folder, word));
        Optional<Path> found = places.filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
        try {
            return found.isEmpty() ? found : Optional.of(found.get().toRealPath());
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
