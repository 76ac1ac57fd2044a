package dev.pgtremor.transport;

import dev.pgtremor.core.Failure;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.OptionalInt;

/**
 * Sends a port one request in Kafka's plain protocol before a client does. A client takes the first four bytes of any
 * answer for a length, so one from a TLS port or a web server makes it allocate hundreds of megabytes, and ends the JVM.
 */
final class ProtocolProbe {
    /** A length, then ApiVersions in version 0, a correlation id, and no client id. */
    private static final byte[] REQUEST = ByteBuffer.allocate(14)
            .putInt(10)
            .putShort((short) 18)
            .putShort((short) 0)
            .putInt(0)
            .putShort((short) -1)
            .array();

    /** A broker's answer has some hundred bytes. */
    private static final int LONGEST_ANSWER = 1 << 20;

    private static final int TLS_ALERT = 0x15;
    private static final int TIMEOUT_MS = 1000;

    private ProtocolProbe() {}

    /** Fails if the first address that answers is no plain Kafka port. Silence is left for the client to report. */
    static void check(KafkaSettings kafka) {
        if (kafka.encrypted()) {
            return;
        }
        for (String address : kafka.bootstrapServers().split(",\\s*", -1)) {
            OptionalInt length = ask(address);
            if (length.isEmpty()) {
                continue;
            }
            if (Integer.compareUnsigned(length.getAsInt(), LONGEST_ANSWER) > 0) {
                throw Failure.unreachable(
                        length.getAsInt() >>> 24 == TLS_ALERT
                                ? "Kafka at " + address + " demands TLS; set security.protocol in the file that"
                                        + " PGTREMOR_KAFKA_PROPERTIES names"
                                : "what listens at " + address + " is no Kafka; check PGTREMOR_KAFKA");
            }
            return;
        }
    }

    private static OptionalInt ask(String address) {
        String host = org.apache.kafka.common.utils.Utils.getHost(address);
        try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
            Integer port = org.apache.kafka.common.utils.Utils.getPort(address);
            if (host == null || port == null) {
                return OptionalInt.empty();
            }
            socket.connect(new InetSocketAddress(host, port), TIMEOUT_MS);
            socket.setSoTimeout(TIMEOUT_MS);
            socket.getOutputStream().write(REQUEST);
            return OptionalInt.of(new DataInputStream(socket.getInputStream()).readInt());
        } catch (IOException | IllegalArgumentException silent) {
            return OptionalInt.empty();
        }
    }
}
