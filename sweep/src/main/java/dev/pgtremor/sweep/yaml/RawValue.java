package dev.pgtremor.sweep.yaml;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A flag, variable or YAML value as the user wrote it. Each conversion fails with a message that names its origin.
 *
 * @param origin where, for error messages: a flag, a variable, or a file and line
 */
public record RawValue(String text, String origin) {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?)\\s*(ms|s|m|min|h)?");

    public Failure wrong(String expected) {
        return Failure.badInput(origin + ": '" + Figures.printable(text) + "' is not " + expected);
    }

    public int port() {
        if (!text.matches("[1-9]\\d{0,4}") || Integer.parseInt(text) > 65535) {
            throw wrong("a port from 1 to 65535");
        }
        return Integer.parseInt(text);
    }

    /** An http or https URL. The error says what it was meant to be, and does not show it. */
    public URI webAddress(String what) {
        Failure wrong = Failure.badInput(
                origin + ": " + what
                        + " must begin with http:// or https:// and a host name, and hold no spaces (it is not shown here, for it may be a secret)");
        try {
            URI url = new URI(text.strip());
            if (url.getHost() == null
                    || url.getPort() > 65535
                    || !String.valueOf(url.getScheme()).matches("https?")) {
                throw wrong;
            }
            return url;
        } catch (URISyntaxException quotesTheText) {
            throw wrong;
        }
    }

    public double number() {
        if (!text.matches("\\d{1,12}(\\.\\d+)?")) {
            throw wrong("a number such as 75 or 2.5");
        }
        return Double.parseDouble(text);
    }

    /** A number, with or without a percent sign. */
    public double percent() {
        return new RawValue(text.replaceFirst("\\s*%$", ""), origin).number();
    }

    /** A bare number is seconds. */
    public Duration duration() {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw wrong("a time such as 500ms, 10s or 5m");
        }
        long unitMs =
                switch (requireNonNullElse(parts.group(2), "s")) {
                    case "ms" -> 1;
                    case "s" -> 1000;
                    case "h" -> 3_600_000;
                    default -> 60_000;
                };
        return Duration.ofMillis(Math.round(Double.parseDouble(parts.group(1)) * unitMs));
    }
}
