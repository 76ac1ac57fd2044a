package dev.pgtremor.sweep.planfile;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.sweep.plan.Paired;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a sweep's plan, and checks all that can be told from the file alone. */
public final class PlanReader {
    static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "experiment variants grid duration warmup repeats budget seed init_options metric confidence min_change no_change_within design cpus turn reference profile"
                                    .split(" ")),
                    PlanVariants.KEYS.stream())
            .toList();

    /** A plan with one variant has no verdict to settle. This many repeats are enough to measure its noise. */
    private static final int LONE_REPEATS = 5;

    /** Labels are repeated in every event, and become InfluxDB's tags. */
    private static final int LONGEST_LABEL = 200;

    private PlanReader() {}

    /**
     * Values from the command line, which replace the plan's own.
     *
     * @param revision for each variant that has none of its own
     */
    public record Overrides(
            @Nullable String experiment,
            @Nullable String revision,
            @Nullable String seed,
            @Nullable String budget) {
        public static final Overrides NONE = new Overrides(null, null, null, null);
    }

    public static Plan read(Path file, Overrides flags, Map<String, String> environment) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw Failure.badInput("there is no plan " + file + "; expected a YAML file, such as those in examples/");
        }
        Section top = Section.read(file, KEYS);
        Path folder = Files.isRegularFile(file)
                ? file.toAbsolutePath().resolve("..").normalize()
                : Path.of("").toAbsolutePath();
        return read(top, folder, flags, environment);
    }

    static Plan read(Section top, Path folder, Overrides flags, Map<String, String> environment) {
        String experiment = label(flag(flags.experiment(), "--experiment")
                .orElseGet(() -> required(top, "experiment", "experiment: locks")));
        String revision =
                flag(flags.revision(), "--revision").map(PlanReader::label).orElse(null);
        String tool = PlanTool.read(top);
        Map<String, List<String>> grid = PlanGrid.read(top.section("grid"), tool, folder);
        List<Variant> variants = new PlanVariants(top, tool, grid, folder, environment).read(revision);
        Paired paired = PlanDesign.read(top, grid, variants);
        Duration duration = paired != null && !top.has("duration")
                ? PlanDesign.USUAL_DURATION
                : seconds(required(top, "duration", "duration: 30s"), 1);
        Optional<RawValue> budget = flag(flags.budget(), "--budget").or(() -> top.value("budget"));
        Plan plan = new Plan(
                folder,
                experiment,
                variants,
                Point.grid(grid),
                duration,
                paired != null ? PlanDesign.warmup(top, duration) : warmup(top, duration, variants),
                repeats(top, variants.size()),
                budget.map(RawValue::duration).orElse(null),
                flag(flags.seed(), "--seed")
                        .or(() -> top.value("seed"))
                        .map(value -> whole(value, 0, Integer.MAX_VALUE))
                        .orElse(Math.floorMod((experiment + revision).hashCode(), 1_000_000)),
                words(top, "init_options"),
                rules(top),
                paired,
                top.value("profile").flatMap(PlanReader::profiling).orElse(null));
        if (budget.isPresent() && budget.get().duration().toSeconds() < plan.expectedRoundSeconds()) {
            throw budget.get()
                    .wrong("enough for one run of each variant at each point, which takes about "
                            + Figures.rounded(Math.ceil(plan.expectedRoundSeconds())) + " s");
        }
        return plan;
    }

    static String label(RawValue value) {
        if (value.text().isEmpty()
                || value.text().length() > LONGEST_LABEL
                || value.text().contains("\0")) {
            throw Failure.badInput(value.origin() + " needs a text of 1 to " + LONGEST_LABEL + " characters");
        }
        return value.text();
    }

    static int whole(RawValue value, int least, int most) {
        if (!value.text().matches("0|[1-9]\\d{0,9}")
                || Long.parseLong(value.text()) < least
                || Long.parseLong(value.text()) > most) {
            throw value.wrong("a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(value.text());
    }

    /** A list of words, or one line of them with spaces between. */
    static List<String> words(Section section, String key) {
        if (section.isList(key)) {
            return section.values(key).stream().map(RawValue::text).toList();
        }
        return section.value(key).stream()
                .flatMap(line -> {
                    if (line.text().matches("(?s).*['\"\\\\].*")) {
                        throw Failure.badInput(
                                line.origin()
                                        + ": no shell reads this, so quotes mean nothing; write a list, as in [-f, my file.sql]");
                    }
                    return Stream.of(line.text().strip().split("\\s+"));
                })
                .toList();
    }

    private static Duration warmup(Section top, Duration duration, List<Variant> variants) {
        boolean freshStarts = variants.stream().anyMatch(variant -> variant.server() instanceof Variant.Installed);
        return top.value("warmup")
                .map(value -> seconds(value, 0))
                .orElse(Duration.ofSeconds(freshStarts ? Math.max(1, duration.toSeconds() / 10) : 0));
    }

    private static Optional<Plan.Profiling> profiling(RawValue value) {
        return switch (value.text().toLowerCase(Locale.ROOT)) {
            case "false" -> Optional.empty();
            case "true" -> Optional.of(new Plan.Profiling(null));
            default ->
                Optional.of(new Plan.Profiling(Stream.of(Profile.CallGraph.values())
                        .filter(way -> way.label().equalsIgnoreCase(value.text()))
                        .findFirst()
                        .orElseThrow(() -> value.wrong("true, false, flat, fp or dwarf"))));
        };
    }

    private static @Nullable Integer repeats(Section top, int variants) {
        Optional<RawValue> given = top.value("repeats");
        if (given.isEmpty()) {
            if (top.has("reference")) {
                return PlanDesign.REFERENCE_REPEATS;
            }
            return variants == 1 ? LONE_REPEATS : null;
        }
        RawValue value = given.get();
        if (!value.text().equalsIgnoreCase("auto")) {
            if (!value.text().matches("\\d+")) {
                throw value.wrong("a number, or auto");
            }
            return whole(value, 1, Arm.SERIES_LIMIT);
        }
        if (variants == 1) {
            throw Failure.badInput(
                    value.origin() + ": auto stops when a verdict is settled, and one variant has none; give a number");
        }
        return null;
    }

    private static Rules rules(Section top) {
        BiFunction<String, Double, Double> percent =
                (key, usual) -> top.value(key).map(RawValue::percent).orElse(usual);
        double confidence = percent.apply("confidence", Rules.USUAL.confidencePct());
        if (confidence < 50 || confidence >= 100) {
            throw top.value("confidence").orElseThrow().wrong("at least 50 and less than 100, as in 99");
        }
        return new Rules(
                confidence,
                percent.apply("min_change", Rules.USUAL.minChangePct()),
                percent.apply("no_change_within", Rules.USUAL.noChangePct()),
                top.value("metric")
                        .map(value -> Stream.of(Metric.values())
                                .filter(metric -> metric.label().equalsIgnoreCase(value.text()))
                                .findFirst()
                                .orElseThrow(() -> value.wrong("tps, latency, p99 or cpu")))
                        .orElse(null),
                Set.of());
    }

    private static Duration seconds(RawValue value, int least) {
        if (value.duration().toMillisPart() != 0 || value.duration().toSeconds() < least) {
            throw value.wrong("whole seconds" + (least > 0 ? ", and at least one" : "")
                    + ", which is what pgbench and sysbench take");
        }
        return value.duration();
    }

    private static RawValue required(Section top, String key, String example) {
        return top.value(key)
                .orElseThrow(() -> Failure.badInput(top.place() + ": the plan lacks a line such as '" + example + "'"));
    }

    private static Optional<RawValue> flag(@Nullable String text, String name) {
        return Optional.ofNullable(text).map(given -> new RawValue(given, name));
    }
}
