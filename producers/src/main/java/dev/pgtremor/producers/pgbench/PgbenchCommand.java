package dev.pgtremor.producers.pgbench;

import dev.pgtremor.core.events.Parameters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command line with pgbench in it, first or behind wrappers such as numactl, perf or ssh. */
public final class PgbenchCommand {
    private static final Set<String> NAMES = Set.of("pgbench", "ysql_bench");
    private static final Set<String> REMOTE_WRAPPERS =
            Set.of("ssh", "docker", "podman", "kubectl", "lxc", "incus", "nerdctl");
    private static final Set<String> WRAPPERS = Set.of(
            "numactl", "taskset", "perf", "env", "nice", "ionice", "chrt", "time", "timeout", "sudo", "doas", "stdbuf",
            "nohup", "strace");

    /** After these, the word pgbench is the name of a user, a database, a host or a file. */
    private static final Set<String> NAMING_OPTIONS =
            Set.of("-d", "-U", "-u", "-o", "-l", "-h", "--dbname", "--user", "--name");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)(PG[A-Z_]+)=(.*)");

    private final List<String> words;
    private final int position;
    private final PgbenchOptions options;

    private PgbenchCommand(List<String> words, int position) {
        this.words = List.copyOf(words);
        this.position = position;
        options = PgbenchOptions.parse(words.subList(position + 1, words.size()));
    }

    public static Optional<PgbenchCommand> in(List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            if (NAMES.contains(baseName(words.get(i))) && (i == 0 || isProgram(words, i))) {
                return Optional.of(new PgbenchCommand(words, i));
            }
        }
        return Optional.empty();
    }

    /** False for making the tables, and for printing help or a script. */
    public boolean isBenchmark() {
        return Stream.of("initialize", "help", "version", "show-script").noneMatch(options::has)
                && !options.last("builtin").equals(Optional.of("list"));
    }

    /** Whether we have to ask for progress lines, which the user then does not expect to see. */
    public boolean addsProgress() {
        return isBenchmark() && !options.has("progress");
    }

    /** Asking for progress also adds "latency stddev" to the summary, unless other options already did. */
    public boolean addsStddev() {
        return addsProgress() && !options.has("rate") && !options.has("latency-limit");
    }

    /** The command to run. */
    public List<String> words() {
        List<String> all = new ArrayList<>(words);
        if (addsProgress()) {
            all.addAll(position + 1, List.of("-P", "1"));
        }
        return all;
    }

    public double periodS() {
        return options.last("progress")
                .filter(text -> text.matches("[1-9]\\d{0,8}"))
                .map(Double::valueOf)
                .orElse(1.0);
    }

    /** Whether pgbench runs on another machine or in a container, where "localhost" is not ours. */
    public boolean remote() {
        return words.subList(0, position).stream().map(PgbenchCommand::baseName).anyMatch(REMOTE_WRAPPERS::contains);
    }

    public Parameters parameters() {
        return Workload.of(options, !remote());
    }

    /** libpq's keywords for what the arguments say. The database may itself be a URI or a list of keywords. */
    public Map<String, String> connectionKeywords() {
        Map<String, String> keywords = new HashMap<>();
        options.last("host").ifPresent(host -> keywords.put("host", host));
        options.last("port").ifPresent(port -> keywords.put("port", port));
        options.last("username").ifPresent(user -> keywords.put("user", user));
        options.last("dbname")
                .or(() -> options.operands().stream().findFirst())
                .ifPresent(name -> keywords.put("dbname", name));
        return keywords;
    }

    /** The environment that pgbench will see, with what "env" or "sudo" set in front of it. */
    public Map<String, String> environment(Map<String, String> inherited) {
        Map<String, String> environment = new HashMap<>(inherited);
        words.subList(0, position).stream()
                .map(ASSIGNMENT::matcher)
                .filter(Matcher::matches)
                .forEach(found -> environment.put(found.group(1), found.group(2)));
        return environment;
    }

    private static boolean isProgram(List<String> words, int i) {
        String first = baseName(words.get(0));
        String next = i + 1 < words.size() ? words.get(i + 1) : "";
        if (REMOTE_WRAPPERS.contains(first) && NAMES.contains(baseName(next))) {
            return false; // a host or a container of that name
        }
        boolean wrapped = WRAPPERS.contains(first) || REMOTE_WRAPPERS.contains(first);
        boolean aName = NAMING_OPTIONS.contains(words.get(i - 1))
                && !(first.equals("numactl") && words.get(i - 1).equals("-l"))
                && !(first.equals("perf") && words.get(i - 1).equals("-d"));
        return !aName && (wrapped || next.startsWith("-"));
    }

    private static String baseName(String word) {
        return word.substring(word.lastIndexOf('/') + 1);
    }
}
