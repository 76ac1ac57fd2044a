package dev.pgtremor.producers.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** Drops the lines that begin a certain way. All other bytes pass at once, even before their line is complete. */
final class LineFilter {
    private final byte[] prefix;
    private int matched;
    private boolean decided;
    private boolean dropping;

    /** An empty prefix drops nothing. */
    LineFilter(String prefix) {
        this.prefix = prefix.getBytes(UTF_8);
    }

    byte[] pass(byte[] bytes, int length) {
        if (prefix.length == 0) {
            return Arrays.copyOf(bytes, length);
        }
        ByteArrayOutputStream shown = new ByteArrayOutputStream(length);
        for (int i = 0; i < length; i++) {
            byte next = bytes[i];
            if (!decided && next == prefix[matched]) {
                matched++;
                decided = matched == prefix.length;
                dropping = decided;
            } else if (!dropping) {
                shown.writeBytes(held());
                shown.write(next);
                decided = true;
            }
            if (next == '\n') {
                matched = 0;
                decided = false;
                dropping = false;
            }
        }
        return shown.toByteArray();
    }

    /** The bytes that are held back because they may yet turn out to be the prefix. */
    byte[] held() {
        return Arrays.copyOf(prefix, decided ? 0 : matched);
    }
}
