package dev.pgtremor.dashboards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Profile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The front end as one HTML document that needs nothing else. */
public final class FrontEnd {
    private static final String WEBJARS = "/META-INF/resources/webjars/";
    private static final String PREACT = WEBJARS + "preact/10.27.2/";
    private static final String UPLOT = WEBJARS + "uplot/1.6.30/dist/";
    private static final List<String> LIBRARIES = List.of(
            PREACT + "dist/preact.min.js",
            UPLOT + "uPlot.iife.min.js",
            WEBJARS + "d3-hierarchy/3.1.2/dist/d3-hierarchy.min.js");
    private static final List<String> STYLES = List.of(UPLOT + "uPlot.min.css", "page.css");

    /** The file that such a comment names is not served. */
    private static final Pattern SOURCE_MAP = Pattern.compile("//# sourceMappingURL=.*");

    /** In the order in which they need each other. */
    static final List<String> SCRIPTS = List.of(
            "elements.js",
            "labels.js",
            "colours.js",
            "address.js",
            "lists.js",
            "search.js",
            "zoom.js",
            "marks.js",
            "charts.js",
            "traces.js",
            "costs.js",
            "flames.js",
            "run.js",
            "history.js",
            "series.js",
            "experiment.js",
            "runs.js",
            "overview.js",
            "feed.js",
            "app.js");

    private FrontEnd() {}

    /** What a report holds. */
    record Inlined(Overview overview, List<RunView.Picture> pictures, Map<String, Flame> flames) {}

    /** The page that asks its server for data. */
    static String live() {
        return document("");
    }

    /** The page with its data inside. */
    public static String report(Overview overview, List<RunView> runs) {
        return report(overview, runs, List.of());
    }

    /** The same, with the blocks and the flame graphs of these verdicts. */
    public static String report(Overview overview, List<RunView> runs, List<VerdictRuns> verdicts) {
        Map<String, Profile> profiles = new HashMap<>();
        runs.forEach(run -> run.profile().ifPresent(profile -> profiles.put(run.id(), profile)));
        Map<String, Flame> flames = new TreeMap<>();
        for (VerdictRuns verdict : verdicts) {
            List<List<Profile>> sides = verdict.profiled(Integer.MAX_VALUE).stream()
                    .map(side -> side.stream()
                            .flatMap(run -> Stream.ofNullable(profiles.get(run)))
                            .toList())
                    .toList();
            Flame.of(sides, Flame.MOST_CHARS).ifPresent(flame -> flames.put(verdict.id(), flame));
        }
        List<RunView.Picture> pictures =
                runs.stream().map(run -> run.picture(runs.size())).toList();
        String json = new String(Codec.encode(new Inlined(overview.with(verdicts), pictures, flames)), UTF_8);
        // With no "<" in it, nothing that a user named can end the script element.
        return document(json.replace("<", "\\u003c"));
    }

    private static String document(String json) {
        // Unlike the other libraries, Preact's file bears no notice, and a report is a copy of it.
        String notice = "/* Preact: " + resource(PREACT + "LICENSE") + "*/\n";
        String script = Stream.concat(LIBRARIES.stream(), SCRIPTS.stream())
                .map(FrontEnd::resource)
                .map(source -> SOURCE_MAP.matcher(source).replaceAll(""))
                .collect(joining("\n;\n", notice, ""));
        // Only that very script may run, and nothing may be loaded but the page's own data.
        String policy =
                "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; script-src 'sha256-"
                        + Base64.getEncoder().encodeToString(Digest.sha256().digest(script.getBytes(UTF_8))) + "'";
        return resource("page.html")
                .formatted(policy, STYLES.stream().map(FrontEnd::resource).collect(joining("\n")), json, script);
    }

    static String resource(String name) {
        try (InputStream in = requireNonNull(FrontEnd.class.getResourceAsStream(name), name)) {
            // A browser turns CRLF into LF before it takes the script's hash.
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
