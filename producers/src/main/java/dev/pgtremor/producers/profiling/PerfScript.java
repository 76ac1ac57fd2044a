package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.Figures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what {@code perf script -F pid,time,ip,sym,dso} prints. A flat sample is one line. One with a stack is a line
 * with its pid and time, an indented line for each frame from the innermost on, and an empty line.
 */
final class PerfScript {
    static final String FIELDS = "pid,time,ip,sym,dso";

    /** Takes each sample with its frames, joined by semicolons from the outermost on. */
    interface Listener {
        void sample(long pid, long nanos, String frames);
    }

    private static final Pattern HEAD = Pattern.compile(" *(\\d{1,9}) +(\\d{1,9})\\.(\\d{6}):\\s*");
    /** A new thread has the pid of its process, and another tid. */
    private static final Pattern FORK = Pattern.compile("PERF_RECORD_FORK\\((\\d{1,9}):\\1\\):\\((\\d{1,9}):");

    private static final String UNKNOWN = "[unknown]";
    private static final String KERNEL = "[kernel]";

    /** The compiler's names for the pieces and the specialised copies of one function, which differ from build to build. */
    private static final Pattern CLONE =
            Pattern.compile("(\\.(isra|part|constprop|cold|lto_priv|llvm|localalias)(\\.\\d+)?)+$|@@.*");

    private static final Pattern JIT_MAP = Pattern.compile("perf-\\d+\\.map|anon|jitted-.*");
    private static final int LONGEST_NAME = 160;
    private static final int MOST_REMEMBERED = 20_000;

    /** A function, and the file that holds it in brackets. Without a symbol, both are the file. */
    private record Frame(String name, String file) {}

    private final Listener listener;
    private final BiConsumer<Long, Long> forks;
    private final Map<String, Frame> known = new HashMap<>();
    private final Deque<String> frames = new ArrayDeque<>();
    private long pid = -1;
    private long nanos;

    /** {@code forks} is given each new process with its parent, if perf is asked to tell of those. */
    PerfScript(Listener listener, BiConsumer<Long, Long> forks) {
        this.forks = forks;
        this.listener = listener;
    }

    /** A line that is none of perf's samples is passed over. */
    void line(String line) {
        if (line.startsWith("\t")) {
            String name = frame(line, 0).name;
            // Frames without a symbol cannot be told apart, so those of one file are one.
            if (pid >= 0 && !(name.startsWith("[") && name.equals(frames.peekFirst()))) {
                frames.addFirst(name);
            }
            return;
        }
        finish();
        Matcher head = HEAD.matcher(line);
        if (!head.lookingAt()) {
            return;
        }
        if (line.startsWith("PERF_RECORD_", head.end())) {
            Matcher fork = FORK.matcher(line).region(head.end(), line.length());
            if (fork.lookingAt()) {
                forks.accept(Long.valueOf(fork.group(1)), Long.valueOf(fork.group(2)));
            }
            return;
        }
        pid = Long.parseLong(head.group(1));
        nanos = Long.parseLong(head.group(2)) * 1_000_000_000 + Long.parseLong(head.group(3)) * 1000;
        if (head.end() < line.length()) {
            Frame frame = frame(line, head.end());
            listener.sample(pid, nanos, frame.name.equals(frame.file) ? frame.file : frame.file + ";" + frame.name);
            pid = -1;
        }
    }

    /** Ends the sample that is being read. */
    private void finish() {
        if (pid >= 0) {
            listener.sample(pid, nanos, frames.isEmpty() ? UNKNOWN : String.join(";", frames));
        }
        frames.clear();
        pid = -1;
    }

    /** Reads "ADDRESS SYMBOL (FILE)". */
    private Frame frame(String line, int from) {
        String text = line.substring(from).strip();
        int addressEnd = text.indexOf(' ');
        boolean kernel = addressEnd == 16 && text.startsWith("ff");
        if (known.size() > MOST_REMEMBERED) {
            known.clear();
        }
        String place = text.substring(addressEnd + 1);
        return known.computeIfAbsent(kernel ? "k" + place : "u" + place, absent -> named(place, kernel));
    }

    private static Frame named(String place, boolean kernel) {
        int open = openingBracket(place);
        String symbol = open < 0 ? UNKNOWN : place.substring(0, open).strip();
        String file = kernel ? KERNEL : open < 0 ? UNKNOWN : file(place.substring(open + 1, place.length() - 1));
        // These have no size, so perf stretches them over whatever nameless code follows.
        if (symbol.isEmpty() || symbol.equals(UNKNOWN) || symbol.equals("_init") || symbol.endsWith("@plt")) {
            return new Frame(file, file);
        }
        return new Frame(harmless(CLONE.matcher(symbol).replaceFirst("")) + (kernel ? "_[k]" : ""), file);
    }

    /** That of the bracket which ends the text. Symbols and paths may hold brackets of their own. */
    private static int openingBracket(String text) {
        int depth = 0;
        for (int i = text.length() - 1; i >= 0 && text.endsWith(")"); i--) {
            depth += text.charAt(i) == ')' ? 1 : text.charAt(i) == '(' ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return -1;
    }

    private static String file(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1).replace(" (deleted)", "");
        return JIT_MAP.matcher(name).matches() ? "[jit]" : harmless(name.startsWith("[") ? name : "[" + name + "]");
    }

    /** A semicolon would split the frame, and a line break the line of a folded stack. */
    private static String harmless(String name) {
        String cut = name.codePointCount(0, name.length()) <= LONGEST_NAME
                ? name
                : name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME)) + "...";
        return Figures.printable(cut).replace(';', ':');
    }
}
