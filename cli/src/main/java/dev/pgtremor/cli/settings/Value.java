package dev.pgtremor.cli.settings;

import dev.pgtremor.core.Failure;
import dev.pgtremor.sweep.yaml.RawValue;
import java.net.URI;
import java.time.Duration;

/**
 * A setting as it was written.
 *
 * @deprecated use {@link RawValue}
 */
@Deprecated
public record Value(String text, String origin) {
    public Failure wrong(String expected) {
        return new RawValue(text, origin).wrong(expected);
    }

    public int port() {
        return new RawValue(text, origin).port();
    }

    public URI webAddress(String what) {
        return new RawValue(text, origin).webAddress(what);
    }

    public double number() {
        return new RawValue(text, origin).number();
    }

    public Duration duration() {
        return new RawValue(text, origin).duration();
    }
}
