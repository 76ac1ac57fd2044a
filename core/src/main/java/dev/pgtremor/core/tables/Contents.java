package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Section.Kind;
import dev.pgtremor.core.verdicts.Arm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The tables and blocks of a mail or any other text. */
public final class Contents {
    /** The first and the last line of one run of a tool's output, from 1. */
    public record Span(int line, int lastLine) {}

    /** A file of bare numbers has at most so many other lines. */
    private static final int MOST_TITLES = 3;

    final Page page;
    final List<Part> parts;

    private Contents(Page page, List<Part> parts) {
        this.page = page;
        this.parts = parts;
    }

    /** The text of the lines within {@code runs} does not matter. */
    public static Contents of(String source, List<String> text, List<Span> runs) {
        Page page = new Page(source, text);
        return new Contents(page, new PageScan(page, runs).parts());
    }

    public List<Section> sections() {
        return parts.stream().map(Part::section).toList();
    }

    /**
     * The runs of a tool, in the text's order, as variants by their captions. A line above a single run may be a script's
     * chatter, so there it must be set as a title.
     */
    public List<RunResult> titled(List<RunResult> runs) {
        List<Part> blocks = parts.stream().filter(part -> part.is(Kind.RUNS)).toList();
        List<Caption> captions = blocks.stream()
                .flatMap(block -> Collections.nCopies(block.section().size(), block.caption()).stream())
                .toList();
        boolean clientsKnown = runs.stream().allMatch(run -> run.parameters().get("clients") != null);
        List<String> variants = captions.stream()
                .map(caption -> clientsKnown ? caption.variant() : caption.text())
                .toList();
        if (captions.size() != runs.size()
                || !(captions.stream().allMatch(Caption::title)
                        || blocks.stream().allMatch(block -> block.section().size() > 1))
                || variants.contains("")
                || variants.stream().distinct().count() < 2) {
            return runs;
        }
        return IntStream.range(0, runs.size())
                .mapToObj(i -> Relabelling.of(
                        runs.get(i),
                        runs.get(i).experiment(),
                        variants.get(i),
                        runs.get(i).revision()))
                .toList();
    }

    /**
     * The runs of all tables and blocks of numbers, or of the table that the options name. Where there are several, each
     * has variants of its own, and one that cannot be read is a warning.
     */
    public List<RunResult> runs(TableOptions options, Consumer<Warning> warnings) {
        List<Part> chosen = options.table() != null
                ? List.of(table(options.table()))
                : parts.stream()
                        .filter(part -> part.is(Kind.TABLE) || part.is(Kind.NUMBERS))
                        .toList();
        List<RunResult> runs = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        boolean severalTables = chosen.stream()
                        .filter(part -> !part.section().columns().isEmpty())
                        .count()
                > 1;
        for (Part part : chosen) {
            try {
                runs.addAll(
                        part.is(Kind.TABLE)
                                ? runsOfTable(part, severalTables, options, warnings)
                                : numbers(part, chosen.size() > 1, options));
            } catch (Failure unreadable) {
                failures.add(unreadable);
            }
        }
        if (runs.isEmpty() && !failures.isEmpty()) {
            throw failures.get(0);
        }
        failures.forEach(
                failure -> warnings.accept(new Warning(page.source, null, "passed over: " + failure.getMessage())));
        return runs;
    }

    /** The runs of a text that is one block of numbers and little else. */
    public Optional<List<RunResult>> loneSeries(TableOptions options) {
        if (parts.size() != 1 || !parts.get(0).section().columns().isEmpty()) {
            return Optional.empty();
        }
        Section only = parts.get(0).section();
        long others = IntStream.range(0, page.size())
                .filter(at -> (at < only.line() - 1 || at >= only.lastLine()) && !page.isEmpty(at))
                .count();
        return others > MOST_TITLES
                ? Optional.empty()
                : Optional.of(runs(options, warning -> {})).filter(runs -> !runs.isEmpty());
    }

    List<RunResult> numbers(Part block, boolean oneOfSeveral, TableOptions options) {
        String variant = oneOfSeveral ? "block " + block.section().number() + " of " + page.source : page.source;
        return BareNumbers.runs(page.source, variant, block.numbers(), options);
    }

    List<Part> tables() {
        return parts.stream().filter(part -> part.is(Kind.TABLE)).toList();
    }

    Part table(int number) {
        if (number < 1 || number > tables().size()) {
            throw refusal("there is no table " + number + ", since it has " + Figures.count(tables().size(), "table"));
        }
        return tables().get(number - 1);
    }

    /** An error that lists what the text holds. */
    Failure refusal(String why) {
        return Failure.badInput(page.source + ": " + Figures.printable(why) + Section.listed(sections()));
    }

    private List<RunResult> runsOfTable(
            Part part, boolean oneOfSeveral, TableOptions options, Consumer<Warning> warnings) {
        List<Arm> arms = TableRuns.arms(requireNonNull(part.table()), page.raw(), options, warnings);
        return arms.stream()
                .flatMap(arm -> arm.runs().stream())
                .map(run -> oneOfSeveral
                        ? Relabelling.of(
                                run,
                                run.experiment(),
                                run.variant() + " in " + part.section().name(),
                                run.revision())
                        : run)
                .toList();
    }
}
