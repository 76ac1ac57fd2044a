package dev.pgtremor.core;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Numbers and labels as they appear in messages, the same in every locale. */
public final class Figures {
    private Figures() {}

    /** Three significant digits, but never fewer than the whole part: 0.0712, 12.3, 28,001. */
    public static String rounded(double value) {
        if (Math.abs(value) >= 100) {
            return Double.isInfinite(value) ? String.valueOf(value) : grouped(fixed(value, 0));
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    public static String fixed(double value, int decimals) {
        return BigDecimal.valueOf(value)
                .setScale(decimals, RoundingMode.HALF_UP)
                .toPlainString();
    }

    /** Such as "+2.3%". */
    public static String signedPct(double pct) {
        return (pct >= 0 ? "+" : "-") + fixed(Math.abs(pct), Math.abs(pct) < 1000 ? 1 : 0) + "%";
    }

    /** Such as "1.7 µs" or "12.3 ms". */
    public static String microseconds(double us) {
        return us < 1000 ? rounded(us) + " µs" : rounded(us / 1000) + " ms";
    }

    /** Such as "1 run" or "2 runs". */
    public static String count(long count, String noun) {
        return grouped(String.valueOf(count)) + " " + noun + (count == 1 ? "" : "s");
    }

    /** A user's text on one line, with each control character as its visible picture, so a newline becomes ␊. */
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter < ' ') {
                shown.append((char) ('␀' + letter));
            } else {
                shown.append(Character.isISOControl(letter) ? '␡' : letter);
            }
        }
        return shown.toString();
    }

    /** At most so many characters, of which the last three are dots if it was cut. */
    public static String shortened(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length - 3)) + "...";
    }

    /** For a figure that is stored: further digits would only make archives larger. */
    public static double thousandths(double value) {
        return Math.rint(value * 1000) / 1000;
    }

    /** Appends what {@link Double#toString} gives, and quickly so for the figures with up to three decimals that tools print. */
    public static void append(StringBuilder text, double value) {
        long thousandths = Math.round(value * 1000);
        if ((thousandths <= 0 && Double.doubleToRawLongBits(value) != 0)
                || value >= 1e7
                || thousandths / 1000.0 != value) {
            text.append(value);
            return;
        }
        int decimals = (int) (thousandths % 1000);
        text.append(thousandths / 1000).append('.').append(decimals / 100);
        if (decimals % 100 != 0) {
            text.append(decimals / 10 % 10);
        }
        if (decimals % 10 != 0) {
            text.append(decimals % 10);
        }
    }

    /** With commas between thousands. A format would do, but loading locales takes a short command 15 ms. */
    private static String grouped(String whole) {
        StringBuilder text = new StringBuilder(whole);
        for (int at = whole.length() - 3; at > (whole.startsWith("-") ? 1 : 0); at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }
}
