package dev.pgtremor.programs;

import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Programs unpacked from the distribution's own packages, on Debian and Ubuntu.
 *
 * <p>apt checks the signatures. It works on lists of its own here, so this needs no root and installs no service.
 */
public final class ToolCache {
    private static final Pattern WOULD_INSTALL = Pattern.compile("^Inst (\\S+)", Pattern.MULTILINE);

    private final Path folder;
    private final Consumer<String> notes;

    public ToolCache(Path folder, Consumer<String> notes) {
        this.folder = folder;
        this.notes = notes;
    }

    /**
     * Returns the root under which a package is unpacked, fetching it the first time.
     *
     * @param alsoNeeded which of its dependencies to unpack too, of those that the system lacks
     * @param remedy what to tell someone for whom this cannot work
     */
    public Path unpacked(String name, Predicate<String> alsoNeeded, String remedy) {
        Path root = folder.resolve(name);
        if (Files.isDirectory(root)) {
            return root;
        }
        if (Programs.onPath("apt-get").isEmpty() || Programs.onPath("dpkg-deb").isEmpty()) {
            throw Failure.unreachable(remedy);
        }
        notes.accept("fetching the distribution's " + name + " package into " + root);
        Path work = Folders.createPrivate(folder).resolve(".fetch-" + UUID.randomUUID());
        try {
            Files.move(fetch(name, alsoNeeded, work), root, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | Failure e) {
            // Unless another pgtremor was quicker.
            if (!Files.isDirectory(root)) {
                throw Failure.unreachable(e.getMessage() + "\n" + remedy, e);
            }
        } finally {
            Folders.remove(work);
        }
        return root;
    }

    private static Path fetch(String name, Predicate<String> alsoNeeded, Path work) throws IOException {
        Files.createDirectories(work.resolve("lists/partial"));
        Files.createDirectories(work.resolve("cache/archives/partial"));
        // The system's hooks tidy the system's own folders, which are none of our business.
        Files.writeString(
                work.resolve("apt.conf"),
                "#clear APT::Update::Pre-Invoke;\n#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n");
        // One dead third-party source fails the update, so only a package that then cannot be found counts.
        Programs.Outcome update = apt(work, List.of("update"));
        // With an empty status file, apt names every dependency, also those that are installed.
        Path nothingInstalled = Files.createFile(work.resolve("status"));
        Programs.Outcome plan = apt(
                work,
                List.of(
                        "-o",
                        "Dir::State::status=" + nothingInstalled,
                        "--simulate",
                        "--no-install-recommends",
                        "install",
                        name));
        if (plan.exitStatus() != 0) {
            update.orFail("read the package lists");
        }
        Stream<String> needed = WOULD_INSTALL
                .matcher(plan.orFail("find the package " + name))
                .results()
                .map(found -> found.group(1))
                .filter(each ->
                        each.equals(name) || (alsoNeeded.test(each) && !(each.startsWith("lib") && installed(each))));
        apt(work, Stream.concat(Stream.of("download"), needed).toList()).orFail("download " + name);
        Path root = work.resolve("root");
        for (Path file : Folders.list(work)) {
            if (file.toString().endsWith(".deb")) {
                Programs.run(new ProcessBuilder("dpkg-deb", "--extract", file.toString(), root.toString()))
                        .orFail("unpack " + file.getFileName());
            }
        }
        return root;
    }

    private static boolean installed(String name) {
        return Programs.run(new ProcessBuilder("dpkg-query", "--show", "--showformat=${db:Status-Abbrev}", name))
                .output()
                .startsWith("ii");
    }

    private static Programs.Outcome apt(Path work, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                "apt-get",
                "-q",
                "-c",
                work.resolve("apt.conf").toString(),
                "-o",
                "Dir::State::Lists=" + work.resolve("lists"),
                "-o",
                "Dir::Cache=" + work.resolve("cache"),
                "-o",
                "Debug::NoLocking=true",
                "-o",
                "Acquire::Languages=none"));
        command.addAll(arguments);
        ProcessBuilder apt = new ProcessBuilder(command).directory(work.toFile());
        apt.environment().put("LC_ALL", "C");
        return Programs.run(apt);
    }
}
