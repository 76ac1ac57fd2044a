package dev.pgtremor.sweep.planfile;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import dev.pgtremor.sweep.yaml.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The grid of a plan. */
final class PlanGrid {
    /** At ten seconds a run, a larger grid would take days. */
    private static final int MOST_POINTS = 2000;

    /** PostgreSQL takes no more connections. */
    private static final int MOST_COUNT = 262_143;

    private PlanGrid() {}

    /** Each dimension with its values. */
    static Map<String, List<String>> read(Section grid, String tool, Path folder) {
        Map<String, List<String>> dimensions = new LinkedHashMap<>();
        long points = 1;
        for (RawValue key : grid.keys()) {
            String name = name(key);
            List<String> values = new ArrayList<>();
            for (RawValue value : grid.values(key.text())) {
                if (values.contains(checked(name, value, tool.equals(Variant.SYSBENCH), folder))) {
                    throw value.wrong("to be listed twice; 'repeats' repeats a point");
                }
                values.add(value.text());
            }
            if (values.isEmpty() || dimensions.put(name, values) != null) {
                throw Failure.badInput(key.origin() + ": " + name + " needs one list of values, such as [1, 8]");
            }
            points *= values.size();
            if (points > MOST_POINTS) {
                throw Failure.badInput(key.origin() + ": the grid has more than " + MOST_POINTS + " points");
            }
        }
        return dimensions;
    }

    /** Any name can be a dimension, so a slip in a known one would otherwise pass for the user's own. */
    private static String name(RawValue key) {
        String name = Parameters.name(key.text());
        if (!name.matches("[a-z][a-z0-9_]{0,63}")) {
            throw key.wrong("a name for a dimension: use letters from a to z, digits and underscores");
        }
        Optional<String> meant =
                switch (name) {
                    case "idle" -> Optional.of(Point.IDLE);
                    case "mostly_idle" -> Optional.of(Point.MOSTLY_IDLE);
                    case "jobs" -> Optional.of(Point.THREADS);
                    default -> Spelling.meant(name, Point.KNOWN);
                };
        if (meant.isPresent() && !meant.get().equals(name)) {
            throw Failure.badInput(key.origin() + ": unknown key '" + key.text() + "'; did you mean '" + meant.get()
                    + "'? A dimension of your own needs a name that is less like it");
        }
        return name;
    }

    private static String checked(String name, RawValue value, boolean sysbench, Path folder) {
        String text = PlanReader.label(value);
        if (sysbench && name.equals(Point.THREADS)) {
            throw Failure.badInput(
                    value.origin() + ": each of sysbench's threads is a client; call this dimension 'clients'");
        }
        switch (name) {
            case Point.CLIENTS, Point.THREADS, Point.SCALE -> PlanReader.whole(value, 1, MOST_COUNT);
            case Point.IDLE, Point.MOSTLY_IDLE -> PlanReader.whole(value, 0, MOST_COUNT);
            case Point.RATE -> {
                if (sysbench) {
                    PlanReader.whole(value, 1, Integer.MAX_VALUE);
                }
                if (value.number() == 0) {
                    throw value.wrong("a rate above 0");
                }
            }
            case Point.SCRIPT -> {
                // sysbench itself is asked whether it has a test of that name.
                if (!sysbench && !Point.BUILT_IN_SCRIPTS.contains(text) && !Files.isRegularFile(folder.resolve(text))) {
                    throw value.wrong(
                            "one of " + String.join(", ", Point.BUILT_IN_SCRIPTS) + ", or a file in " + folder);
                }
            }
            default -> {}
        }
        return text;
    }
}
