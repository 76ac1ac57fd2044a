package dev.pgtremor.infra;

import java.nio.file.Path;

/** The local stack's broker, with no job or sink beside it. */
public final class LoneBroker {
    private LoneBroker() {}

    public static AutoCloseable start(Path data, int port) throws Exception {
        return Broker.start(data, port);
    }
}
