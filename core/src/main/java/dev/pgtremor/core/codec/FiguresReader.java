package dev.pgtremor.core.codec;

import static dev.pgtremor.core.codec.JsonCursor.literal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgtremor.core.events.SortedFigures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Reads one field of a sample: an object of figures by name. It remembers the names that it read last, and while the next
 * sample has the same it only compares their bytes. Any thread may use it.
 */
final class FiguresReader<T> {
    private static final byte[] FIRST_NAME = literal("'");
    private static final byte[] NEXT_NAME = literal(",'");
    private static final byte[] VALUE = literal("':");
    private static final byte[] CLOSE = literal("}");

    /** Each lead is the text that stands before one value. */
    private record Layout(SortedFigures.Names names, List<byte[]> leads) {}

    private final Function<JsonCursor, T> value;
    private volatile Layout last = new Layout(new SortedFigures.Names(List.of()), List.of());

    FiguresReader(Function<JsonCursor, T> value) {
        this.value = value;
    }

    /** Begins after the opening brace. Throws {@link IllegalArgumentException} if the names are not sorted. */
    Map<String, T> read(JsonCursor json) {
        Layout expected = last;
        int start = json.position();
        List<T> values = new ArrayList<>(expected.leads().size());
        while (values.size() < expected.leads().size()
                && json.skip(expected.leads().get(values.size()))) {
            values.add(value.apply(json));
        }
        if (values.size() == expected.leads().size() && json.skip(CLOSE)) {
            return new SortedFigures<>(expected.names(), values);
        }
        json.moveTo(start);
        return readWithNames(json);
    }

    private Map<String, T> readWithNames(JsonCursor json) {
        List<String> names = new ArrayList<>();
        List<byte[]> leads = new ArrayList<>();
        List<T> values = new ArrayList<>();
        for (byte[] lead = FIRST_NAME; json.skip(lead); lead = NEXT_NAME) {
            String name = json.text();
            leads.add(((names.isEmpty() ? "\"" : ",\"") + name + "\":").getBytes(ISO_8859_1));
            names.add(name);
            values.add(value.apply(json.must(VALUE)));
        }
        json.must(CLOSE);
        Layout layout = new Layout(new SortedFigures.Names(names), List.copyOf(leads));
        last = layout;
        return new SortedFigures<>(layout.names(), values);
    }
}
