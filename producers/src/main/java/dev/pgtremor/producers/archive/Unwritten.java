package dev.pgtremor.producers.archive;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * The end of an archive that the disk has not taken, as a queue of bytes. Usually that is one event for a moment. While a
 * disk is full it grows, and each whole piece is packed.
 */
final class Unwritten {
    private static final int PIECE_BYTES = 128 << 10;

    private final List<byte[]> packed = new ArrayList<>();
    private final byte[] open = new byte[PIECE_BYTES];
    private int openBytes;
    private long packedBytes;

    /** How much of the first piece has been removed. */
    private int removedBytes;

    /** A follower reads a piece in several steps, and the writer tries the first one again at each event. */
    private final IdentityHashMap<byte[], byte[]> unpacked = new IdentityHashMap<>();

    long size() {
        return (long) packed.size() * PIECE_BYTES + openBytes - removedBytes;
    }

    long memoryBytes() {
        return packedBytes + openBytes;
    }

    void add(byte[] bytes) {
        for (int from = 0; from < bytes.length; ) {
            int count = Math.min(bytes.length - from, PIECE_BYTES - openBytes);
            System.arraycopy(bytes, from, open, openBytes, count);
            from += count;
            openBytes += count;
            if (openBytes == PIECE_BYTES) {
                packed.add(drain(new DeflaterInputStream(new ByteArrayInputStream(open))));
                packedBytes += packed.get(packed.size() - 1).length;
                openBytes = 0;
            }
        }
    }

    /** The bytes from a position to the end of its piece. Valid until the next change. */
    ByteBuffer from(long position) {
        int index = (int) ((position + removedBytes) / PIECE_BYTES);
        int offset = (int) ((position + removedBytes) % PIECE_BYTES);
        if (index == packed.size()) {
            return ByteBuffer.wrap(open, offset, openBytes - offset);
        }
        if (unpacked.size() > 2) {
            unpacked.clear();
        }
        return ByteBuffer.wrap(
                unpacked.computeIfAbsent(packed.get(index), Unwritten::unpack), offset, PIECE_BYTES - offset);
    }

    /** Takes from the front at most what {@code from(0)} showed. */
    void remove(int count) {
        removedBytes += count;
        if (packed.isEmpty() && removedBytes == openBytes) {
            openBytes = 0;
            removedBytes = 0;
        } else if (removedBytes == PIECE_BYTES) {
            packedBytes -= packed.remove(0).length;
            removedBytes = 0;
        }
    }

    private static byte[] unpack(byte[] piece) {
        return drain(new InflaterInputStream(new ByteArrayInputStream(piece)));
    }

    private static byte[] drain(InputStream inMemory) {
        try (inMemory) {
            return inMemory.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
