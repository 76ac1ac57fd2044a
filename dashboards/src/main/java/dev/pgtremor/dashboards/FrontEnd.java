package dev.pgtremor.dashboards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.codec.Codec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** The front end as one HTML document that needs nothing else. */
public final class FrontEnd {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final List<String> STYLES = List.of(UPLOT + "uPlot.min.css", "page.css");

    /** In the order in which they need each other. */
    static final List<String> SCRIPTS =
            List.of("elements.js", "charts.js", "run.js", "history.js", "experiment.js", "overview.js", "app.js");

    private FrontEnd() {}

    /** What a report holds. */
    record Inlined(Overview overview, List<RunView.Picture> pictures) {}

    /** The page that asks its server for data. */
    static String live() {
        return document("");
    }

    /** The page with its data inside. */
    public static String report(Overview overview, List<RunView> runs) {
        List<RunView.Picture> pictures =
                runs.stream().map(run -> run.picture(runs.size())).toList();
        String json = new String(Codec.encode(new Inlined(overview, pictures)), UTF_8);
        // With no "<" in it, nothing that a user named can end the script element.
        return document(json.replace("<", "\\u003c"));
    }

    private static String document(String json) {
        String script = Stream.concat(Stream.of(UPLOT + "uPlot.iife.min.js"), SCRIPTS.stream())
                .map(FrontEnd::resource)
                .collect(joining("\n"));
        // Only that very script may run, and nothing may be loaded but the page's own stream.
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
