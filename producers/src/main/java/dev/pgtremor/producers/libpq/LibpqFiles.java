package dev.pgtremor.producers.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The password file and the service file. */
final class LibpqFiles {
    private static final String FIELD = "((?:[^:\\\\]|\\\\.)*+)";
    private static final Pattern PASSWORD_LINE = Pattern.compile(String.join(":", Collections.nCopies(5, FIELD)));

    private LibpqFiles() {}

    /** The password on the first line that matches host, port, database and user. Like libpq, ignores a file that others can read. */
    static Optional<String> password(Path file, List<Set<String>> wanted) {
        if (!isPrivate(file)) {
            return Optional.empty();
        }
        for (String line : lines(file)) {
            Matcher fields = PASSWORD_LINE.matcher(line);
            if (!line.startsWith("#")
                    && fields.lookingAt()
                    && IntStream.range(0, 4)
                            .allMatch(i -> fields.group(i + 1).equals("*")
                                    || wanted.get(i).contains(unescape(fields.group(i + 1))))) {
                return Optional.of(unescape(fields.group(5)));
            }
        }
        return Optional.empty();
    }

    /** The keywords in one section of a service file. */
    static Map<String, String> service(Path file, String name) {
        Map<String, String> keywords = new HashMap<>();
        boolean inSection = false;
        for (String raw : lines(file)) {
            String line = raw.strip();
            String[] parts = line.split("=", 2);
            if (line.startsWith("[")) {
                inSection = line.equals("[" + name + "]");
            } else if (inSection && parts.length == 2 && !line.startsWith("#")) {
                keywords.putIfAbsent(parts[0], parts[1]);
            }
        }
        return keywords;
    }

    private static boolean isPrivate(Path file) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                    .endsWith("------");
        } catch (IOException absent) {
            return false;
        }
    }

    private static List<String> lines(Path file) {
        try {
            return Files.isRegularFile(file)
                    ? new String(Files.readAllBytes(file), UTF_8).lines().toList()
                    : List.of();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    private static String unescape(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }
}
