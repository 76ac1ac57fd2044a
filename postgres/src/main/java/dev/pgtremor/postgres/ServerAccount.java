package dev.pgtremor.postgres;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The account that a throwaway server runs as: ours, or nobody's when we are root, which PostgreSQL refuses to be. */
record ServerAccount(List<String> prefix) {
    private static final String UNPRIVILEGED = "nobody";

    static ServerAccount choose() {
        if (!id("-u").equals("0")) {
            return new ServerAccount(List.of());
        }
        if (Programs.onPath("setpriv").isEmpty()) {
            throw Failure.unreachable(
                    "PostgreSQL does not run as root, and setpriv was not found. Install util-linux, or run this as an ordinary user.");
        }
        return new ServerAccount(List.of(
                "setpriv", "--reuid=" + id("-u", UNPRIVILEGED), "--regid=" + id("-g", UNPRIVILEGED), "--clear-groups"));
    }

    ProcessBuilder command(List<String> words) {
        return new ProcessBuilder(Stream.concat(prefix.stream(), words.stream()).toList());
    }

    void give(Path file) throws IOException {
        if (!prefix.isEmpty()) {
            Files.setOwner(
                    file, file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED));
        }
    }

    /** The installation, or a copy in the scratch folder if it lies where this account may not go, such as root's home. */
    Installation reach(Installation installation, Path scratch) {
        if (Programs.run(command(List.of(
                                "test", "-x", installation.program("postgres").toString())))
                        .exitStatus()
                == 0) {
            return installation;
        }
        Path copy = scratch.resolve("installation");
        Programs.run(new ProcessBuilder("cp", "-RP", installation.root().toString(), copy.toString()))
                .orFail("copy " + installation.root());
        Programs.run(new ProcessBuilder("chmod", "-R", "a+rX", copy.toString())).orFail("open up " + copy);
        return new Installation(copy, copy.resolve(installation.root().relativize(installation.bin())));
    }

    private static String id(String... arguments) {
        return Programs.run(new ProcessBuilder(
                        Stream.concat(Stream.of("id"), Stream.of(arguments)).toList()))
                .orFail("look up a user")
                .strip();
    }
}
