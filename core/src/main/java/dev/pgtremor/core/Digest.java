package dev.pgtremor.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Short names for content. */
public final class Digest {
    private final MessageDigest sha256 = sha256();

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    public Digest add(byte[] content) {
        sha256.update(content);
        sha256.update((byte) 0);
        return this;
    }

    public Digest add(String content) {
        return add(content.getBytes(UTF_8));
    }

    /** Sixteen hexadecimal digits. Ends the digest. */
    public String hex() {
        return HexFormat.of().formatHex(sha256.digest(), 0, 8);
    }
}
