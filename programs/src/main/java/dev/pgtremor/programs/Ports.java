package dev.pgtremor.programs;

import dev.pgtremor.core.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.OptionalInt;

/** Ports on the loopback address. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    public static int anyFree() {
        return bind(0).orElseThrow(() -> Failure.unreachable("no port is free on " + LOOPBACK));
    }

    public static boolean free(int port) {
        return bind(port).isPresent();
    }

    private static OptionalInt bind(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port));
            return OptionalInt.of(socket.getLocalPort());
        } catch (IOException busy) {
            return OptionalInt.empty();
        }
    }
}
