package dev.pgtremor.producers.inputs;

import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.formats.InputFormat;
import java.util.List;
import java.util.stream.Stream;

/** The forms of file that pgtremor reads, in the order in which they are tried. */
final class InputFormats {
    /** The tools' own logs come first, since the last two formats try any text. */
    static final List<InputFormat> ALL = Stream.concat(
                    BenchmarkTools.ALL.stream().flatMap(tool -> tool.logFormats().stream()),
                    Stream.of(new ArchiveFormat(), new ToolOutputFormat(), new TableFormat()))
            .toList();

    private InputFormats() {}
}
