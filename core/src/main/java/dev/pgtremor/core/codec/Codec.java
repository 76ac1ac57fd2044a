package dev.pgtremor.core.codec;

import dev.pgtremor.core.events.Event;

/**
 * One JSON object on one line, led by its format version {@code "v"}.
 *
 * <p>Unknown fields are ignored and nulls are left out, so adding a field needs no new version. Objects are stored by
 * their fields, private ones too: the field names of events, snapshots and analysis state are the format.
 */
public final class Codec {
    public static final int FORMAT_VERSION = 1;

    private Codec() {}

    /** Encodes an object that has at least one field. */
    public static byte[] encode(Object value) {
        byte[] quick = QuickWriter.write(value);
        return quick != null ? quick : Binding.write(value);
    }

    /** Checks the first bytes without decoding. It is false for an event that another tool has rewritten. */
    public static boolean beginsAsEvent(byte[] json) {
        return QuickReader.begins(json);
    }

    public static <T> T decode(byte[] json, Class<T> type) throws UnreadableException {
        Event quick = type == Event.class ? QuickReader.read(json) : null;
        return quick != null ? type.cast(quick) : Binding.read(json, type);
    }

    /** Makes a deep copy, by encoding the object and decoding it again. */
    public static <T> T copy(T state, Class<T> type) {
        try {
            return decode(encode(state), type);
        } catch (UnreadableException e) {
            throw new IllegalArgumentException("cannot copy a " + type.getSimpleName(), e);
        }
    }
}
