package dev.pgtremor.producers.pgbench;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.producers.tools.Invocation;
import dev.pgtremor.producers.tools.ToolCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A command line with pgbench in it. */
public final class PgbenchCommand implements ToolCommand {
    private final Invocation invocation;
    private final PgbenchOptions options;

    private PgbenchCommand(Invocation invocation) {
        this.invocation = invocation;
        options = PgbenchOptions.parse(invocation.arguments());
    }

    public static Optional<PgbenchCommand> in(List<String> words) {
        return Invocation.of(Set.of("pgbench", "ysql_bench"), words).map(PgbenchCommand::new);
    }

    @Override
    public String tool() {
        return "pgbench";
    }

    @Override
    public Invocation invocation() {
        return invocation;
    }

    @Override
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

    @Override
    public List<String> words() {
        return invocation.adding(addsProgress() ? List.of("-P", "1") : List.of());
    }

    @Override
    public String unaskedOut() {
        return addsStddev() ? "latency stddev" : "";
    }

    @Override
    public String unaskedErr() {
        return addsProgress() ? "progress: " : "";
    }

    @Override
    public double periodS() {
        return count("progress");
    }

    /** Whether pgbench runs on another machine or in a container. */
    public boolean remote() {
        return invocation.remote();
    }

    @Override
    public Parameters parameters() {
        return PgbenchParameters.of(options, !remote());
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

    @Override
    public Optional<Map<String, String>> database() {
        return Optional.of(connectionKeywords());
    }

    /** The environment that pgbench will see. */
    public Map<String, String> environment(Map<String, String> inherited) {
        return invocation.environment(inherited);
    }

    @Override
    public Optional<LogFollower> logs(Supplier<Stream<ProcessHandle>> processes, Consumer<String> warnings) {
        String prefix = options.last("log-prefix")
                .orElse(Invocation.baseName(invocation.words().get(invocation.position())) + "_log");
        return options.has("log") && !remote()
                ? Optional.of(new LogFollower(prefix, Math.min(count("jobs"), count("client")), processes, warnings))
                : Optional.empty();
    }

    private int count(String option) {
        return options.last(option)
                .filter(text -> text.matches("[1-9]\\d{0,8}"))
                .map(Integer::valueOf)
                .orElse(1);
    }
}
