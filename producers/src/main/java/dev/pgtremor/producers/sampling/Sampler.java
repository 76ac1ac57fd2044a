package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Payload;
import java.util.List;

/** Looks at something once a period. It may block, and never throws: it warns once, and tries again later. */
public interface Sampler extends AutoCloseable {
    /** The source that its events bear. */
    String source();

    /** Takes a look. The first one describes the thing, and is the base of later rates. */
    List<Payload> sample();

    @Override
    void close();
}
