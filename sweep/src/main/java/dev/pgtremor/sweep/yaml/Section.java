package dev.pgtremor.sweep.yaml;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.representer.StandardRepresenter;

/** A YAML mapping whose keys have been checked. Errors name the line, and never quote it: it may hold a secret. */
public final class Section {
    /** The YAML library's own limit, which it would check only after the whole file was in memory. */
    private static final int MOST_CHARACTERS = 3 << 20;

    /** A plan needs 6 levels. The library takes stack frames for each, and has no limit of its own. */
    private static final int MOST_LEVELS = 50;

    private final Path file;
    private final String place;
    private final Map<String, Node> entries = new HashMap<>();
    private final List<RawValue> keys = new ArrayList<>();

    /** An empty list of known keys allows any key. */
    private Section(Path file, @Nullable Node node, List<String> known) {
        this.file = file;
        place = node == null ? file.toString() : at(node);
        if (node == null || isEmpty(node)) {
            return;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw Failure.badInput(at(node) + ": expected lines of the form 'key: value'");
        }
        for (NodeTuple entry : mapping.getValue()) {
            String key = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
            keys.add(new RawValue(key, at(entry.getKeyNode())));
            if (!known.isEmpty() && !known.contains(key)) {
                throw Failure.badInput(at(entry.getKeyNode()) + ": unknown key '"
                        + (key.matches("[\\w -]*") ? key : "...") + "'; the nearest is '" + Spelling.nearest(key, known)
                        + "', and the keys here are " + String.join(", ", known));
            }
            if (entries.put(key, entry.getValueNode()) != null) {
                throw Failure.badInput(at(entry.getKeyNode()) + ": '" + key + "' is set twice");
            }
        }
    }

    /** A file that is absent is an empty one. */
    public static Section read(Path file, List<String> known) {
        if (!Files.exists(file)) {
            return new Section(file, null, known);
        }
        try {
            String text = textOf(file);
            LoadSettings settings = LoadSettings.builder().build();
            requireShallow(file, new Parse(settings).parseString(text));
            return new Section(file, new Compose(settings).composeString(text).orElse(null), known);
        } catch (MarkedYamlEngineException e) {
            throw Failure.badInput(at(file, e.getProblemMark()) + ": not valid YAML: " + e.getProblem());
        } catch (IOException | YamlEngineException e) {
            throw Failure.badInput("cannot read " + file + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** One that no file holds: maps, lists and strings. Errors begin with the name. */
    public static Section of(String name, Map<String, ?> content, List<String> known) {
        return new Section(
                Path.of(name), new StandardRepresenter(DumpSettings.builder().build()).represent(content), known);
    }

    public Optional<RawValue> value(String key) {
        return node(key).map(node -> scalar(key, node));
    }

    /** The file and the line at which it begins. */
    public String place() {
        return place;
    }

    /** A single value counts as a list of one. */
    public List<RawValue> values(String key) {
        return items(key).stream().map(node -> scalar(key, node)).toList();
    }

    public List<Section> sections(String key, List<String> known) {
        return items(key).stream().map(node -> new Section(file, node, known)).toList();
    }

    /** Each item of a list whose items are plain values or mappings. */
    public <T> List<T> items(
            String key, List<String> known, Function<RawValue, T> plain, Function<Section, T> mapping) {
        return items(key).stream()
                .map(node -> node instanceof MappingNode
                        ? mapping.apply(new Section(file, node, known))
                        : plain.apply(scalar(key, node)))
                .toList();
    }

    /** The mapping under a key, which is empty if the key is absent. */
    public Section section(String key, List<String> known) {
        return new Section(file, entries.get(key), known);
    }

    /** The same, for one whose keys are the user's own names. */
    public Section section(String key) {
        return section(key, List.of());
    }

    /** In the order of the file. */
    public List<RawValue> keys() {
        return List.copyOf(keys);
    }

    public boolean has(String key) {
        return node(key).isPresent();
    }

    public boolean isList(String key) {
        return entries.get(key) instanceof SequenceNode;
    }

    public String placeOf(String key) {
        return node(key).map(this::at).orElse(place);
    }

    private static String textOf(Path file) throws IOException {
        try (Lines lines = new Lines(SavedText.open(file))) {
            StringBuilder text = new StringBuilder();
            for (String line = lines.next(); line != null; line = lines.next()) {
                if (text.append(line).append('\n').length() > MOST_CHARACTERS) {
                    throw Failure.badInput(file + " is larger than 3 MB, which is the limit for a YAML file");
                }
            }
            return text.toString();
        }
    }

    private static void requireShallow(Path file, Iterable<Event> events) {
        int depth = 0;
        for (Event event : events) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > MOST_LEVELS) {
                throw Failure.badInput(at(file, event.getStartMark()) + ": lists and mappings are nested more than "
                        + MOST_LEVELS + " deep, which is the limit");
            }
        }
    }

    private List<Node> items(String key) {
        return node(key)
                .map(node -> node instanceof SequenceNode list ? list.getValue() : List.of(node))
                .orElse(List.of());
    }

    private Optional<Node> node(String key) {
        return Optional.ofNullable(entries.get(key)).filter(node -> !isEmpty(node));
    }

    private RawValue scalar(String key, Node node) {
        if (!(node instanceof ScalarNode scalar)) {
            throw Failure.badInput(at(node) + ": '" + key + "' takes a single value");
        }
        return new RawValue(scalar.getValue(), at(node) + ": " + key);
    }

    private static boolean isEmpty(Node node) {
        return node instanceof ScalarNode scalar
                && (scalar.getValue().isEmpty() || node.getTag().equals(org.snakeyaml.engine.v2.nodes.Tag.NULL));
    }

    private String at(Node node) {
        return at(file, node.getStartMark());
    }

    private static String at(Path file, Optional<Mark> place) {
        return file + place.map(mark -> ":" + (mark.getLine() + 1)).orElse("");
    }
}
