package dev.pgtremor.producers.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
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
    private static final Pattern SERVICE_LINE = Pattern.compile("(?s)([a-z_]+)=(.*)");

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

    /** The keywords in the first section of that name, if the file has one. Errors never repeat a line. */
    static Optional<Map<String, String>> service(Path file, String name) {
        List<String> lines = lines(file).stream().map(String::strip).toList();
        int header = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).startsWith("[" + name + "]"))
                .findFirst()
                .orElse(-1);
        if (header < 0) {
            return Optional.empty();
        }
        Map<String, String> keywords = new HashMap<>();
        for (int i = header + 1; i < lines.size() && !lines.get(i).startsWith("["); i++) {
            Matcher setting = SERVICE_LINE.matcher(lines.get(i));
            if (setting.matches()) {
                keywords.putIfAbsent(setting.group(1), setting.group(2));
            } else if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                throw Failure.badInput(file + ":" + (i + 1) + ": "
                        + (lines.get(i).startsWith("ldap")
                                ? "a service cannot be looked up by LDAP here"
                                : "this is not keyword=value, with no space before the ="));
            }
        }
        return Optional.of(keywords);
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
