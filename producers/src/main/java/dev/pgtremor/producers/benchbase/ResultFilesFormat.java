package dev.pgtremor.producers.benchbase;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.LoggedRun;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that BenchBase writes for one run. Any one of them is enough, and several together are one run. */
final class ResultFilesFormat implements InputFormat {
    /** The run's name, and then the kind of file. */
    private static final Pattern FILE_NAME = Pattern.compile(
            "(?s)(.*?)(?:[._-]?(?:(?:results|samples|raw)\\.csv|summary\\.json)|(\\.results\\.\\w+\\.csv))(?:\\.gz)?");

    /** The kinds of file, with the most detailed first. */
    private enum Kind {
        RAW,
        SAMPLES,
        RESULTS,
        SUMMARY;

        static Optional<Kind> of(String head) {
            if (head.stripLeading().startsWith("{")) {
                return Optional.of(SUMMARY).filter(kind -> head.contains('"' + SummaryFile.THROUGHPUT + '"'));
            }
            return head.lines()
                    .limit(Rows.MOST_TITLE_LINES)
                    .filter(line -> line.toLowerCase(Locale.ROOT).contains("percentile")
                            || line.toLowerCase(Locale.ROOT).contains("worker"))
                    .map(line -> Rows.isHeader(line, RawFile.COLUMNS)
                            ? RAW
                            : Rows.isHeader(line, WindowFile.SAMPLES.columns())
                                    ? SAMPLES
                                    : Rows.isHeader(line, WindowFile.RESULTS.columns()) ? RESULTS : null)
                    .filter(Objects::nonNull)
                    .findFirst();
        }
    }

    /** A more detailed file with less than this share of another's transactions was cut short. */
    private static final double WHOLE_SHARE = 0.99;

    @Override
    public boolean recognises(String head) {
        return Kind.of(head).isPresent();
    }

    @Override
    public Optional<String> runKey(Path file) {
        Matcher name = FILE_NAME.matcher(String.valueOf(file.getFileName()));
        return name.matches() ? Optional.of(file.getParent() + "/" + name.group(1)) : Optional.empty();
    }

    @Override
    public boolean read(List<SavedFile> files, ImportTarget target) throws IOException {
        List<SavedFile> ofTheWhole =
                files.stream().filter(file -> !ofOneType(file)).toList();
        for (List<SavedFile> run :
                ofTheWhole.isEmpty() ? files.stream().map(List::of).toList() : List.of(ofTheWhole)) {
            target.run(merge(readEach(run, target)));
        }
        return true;
    }

    /** Beside results.csv there is a file for each type of transaction, which is a part of the same run. */
    private static boolean ofOneType(SavedFile file) {
        Matcher name = FILE_NAME.matcher(file.name());
        return name.matches() && name.group(2) != null;
    }

    private static Map<Kind, RunPart> readEach(List<SavedFile> files, ImportTarget target) throws IOException {
        Map<Kind, RunPart> parts = new EnumMap<>(Kind.class);
        List<Failure> failures = new ArrayList<>();
        for (SavedFile file : files) {
            Kind kind = Kind.of(file.head()).orElseThrow();
            try {
                if (!parts.containsKey(kind)) {
                    parts.put(
                            kind,
                            switch (kind) {
                                case RAW -> RawFile.read(file, target);
                                case SAMPLES -> WindowFile.SAMPLES.read(file, target);
                                case RESULTS -> WindowFile.RESULTS.read(file, target);
                                case SUMMARY -> SummaryFile.read(file);
                            });
                }
            } catch (Failure e) {
                failures.add(e);
            }
        }
        if (parts.isEmpty()) {
            throw failures.get(0);
        }
        failures.forEach(failure -> target.warn(
                new Warning(files.get(0).name(), null, "a file of this run was passed over: " + failure.getMessage())));
        return parts;
    }

    /** The intervals come from the most detailed file that is whole, and summary.json has the last word on the totals. */
    private static LoggedRun merge(Map<Kind, RunPart> parts) throws IOException {
        RunPart printed = parts.remove(Kind.SUMMARY);
        long most =
                parts.values().stream().mapToLong(RunPart::transactions).max().orElse(0);
        RunPart best = parts.values().stream()
                .filter(part -> (double) part.transactions() >= WHOLE_SHARE * (double) most)
                .findFirst()
                .orElseGet(RunPart::new);
        for (RunPart other : parts.values()) {
            if (!other.equals(best)) {
                other.payloads.close();
            }
        }
        if (printed != null) {
            printed.payloads.forEach(best.payloads::add);
            best.takeTotals(printed);
        }
        best.summary.tool = BenchBase.NAME;
        return new LoggedRun(best.payloads, best.summary.build(), best.zeroMs, false);
    }
}
