package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs command lines in one home, and writes down what a user would see. Lines of standard error begin with "! ".
 *
 * <p>Commands run in process. With {@code -Dgolden.launcher=FILE} they run through that launcher, so that golden files
 * can be taken from a released build.
 */
final class ShellSession {
    static final String PROMPT = "$ ";

    private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");
    private static final Pattern REPORT_DATA =
            Pattern.compile("<script type=\"application/json\" id=\"data\">(.*?)</script>", Pattern.DOTALL);
    private static final Pattern RECORDED_RUN = Pattern.compile("\\d{8}-\\d{6}-[0-9a-f]{6}");
    private static final Pattern TWO_FIELDS = Pattern.compile("^\\{\\n(  \".*),\\n(  \".*)\\n}$", Pattern.MULTILINE);

    private final Path home;
    private final Map<String, String> variables;
    private final Map<String, String> environment = new HashMap<>(System.getenv());

    private record Result(int status, String out, String err) {}

    ShellSession(Path home) {
        this.home = home;
        variables = Map.of(
                "$HOME",
                home.toString(),
                "$INPUTS",
                GoldenTest.FOLDER.resolve("inputs").toString(),
                "$RECORDINGS",
                "../core/src/test/resources/recordings",
                "$STUDIES",
                "../core/src/test/resources/studies");
        environment.keySet().removeIf(name -> name.startsWith("PG") && !name.equals("PGTREMOR_POSTGRES_BIN"));
        environment.putAll(Map.of("PGTREMOR_HOME", home.toString(), "TZ", "UTC"));
    }

    String transcriptOf(List<String> commands) throws IOException, InterruptedException {
        StringBuilder transcript = new StringBuilder();
        for (String command : commands) {
            List<String> words = WORD.matcher(command)
                    .results()
                    .map(word -> expanded(word.group(1) != null ? word.group(1) : word.group(2)))
                    .toList();
            transcript.append(PROMPT + command + "\n" + repeatable(command, execute(words)) + "\n");
        }
        return transcript.toString();
    }

    private String execute(List<String> words) throws IOException, InterruptedException {
        switch (words.get(0)) {
            case "pgtremor" -> {
                Result result = pgtremor(words.subList(1, words.size()));
                return result.out()
                        + result.err().lines().map(line -> "! " + line + "\n").collect(Collectors.joining())
                        + (result.status() == 0 ? "" : "[exit " + result.status() + "]\n");
            }
            case "report-data" -> {
                Matcher data = REPORT_DATA.matcher(Files.readString(Path.of(words.get(1))));
                return data.find() ? new ObjectMapper().readTree(data.group(1)).toPrettyString() + "\n" : "no data\n";
            }
            case "archive" -> copyIntoHome(Path.of(words.get(1)));
            case "nights" -> Nights.archive(home, words.get(1));
            case "bad-night" -> Nights.addABadNight(home, words.get(1));
            default -> throw new IllegalArgumentException("There is no command " + words.get(0) + ".");
        }
        return "";
    }

    private Result pgtremor(List<String> arguments) throws IOException, InterruptedException {
        String launcher = System.getProperty("golden.launcher");
        if (launcher != null) {
            return launch(launcher, arguments);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                arguments.toArray(String[]::new),
                environment,
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    private Result launch(String launcher, List<String> arguments) throws IOException, InterruptedException {
        Path out = home.resolve("out");
        Path err = home.resolve("err");
        ProcessBuilder command = new ProcessBuilder(
                        Stream.concat(Stream.of(launcher), arguments.stream()).toList())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        command.environment().clear();
        command.environment().putAll(environment);
        return new Result(command.start().waitFor(), Files.readString(out), Files.readString(err));
    }

    private void copyIntoHome(Path folder) throws IOException {
        Path archives = Files.createDirectories(home.resolve("archives"));
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.copy(file, archives.resolve(file.getFileName()));
            }
        }
    }

    private String expanded(String word) {
        String expanded = word;
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            expanded = expanded.replace(variable.getKey(), variable.getValue());
        }
        return expanded;
    }

    /** Replaces what differs from one time to the next: paths, a new run's id, a report's size, and a map's order. */
    private String repeatable(String command, String output) {
        String text = output;
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            text = text.replace(variable.getValue(), variable.getKey());
        }
        if (command.startsWith("pgtremor run ")) {
            text = RECORDED_RUN.matcher(text).replaceAll("<run>");
        }
        return TWO_FIELDS
                .matcher(text.replaceAll("\"bytes\" : \\d+", "\"bytes\" : <size>"))
                .replaceAll(json -> json.group(1).compareTo(json.group(2)) < 0 ? "$0" : "{\n$2,\n$1\n}");
    }
}
