package dev.pgtremor.core.tables;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A section with what was found in it.
 *
 * @param table null for a block
 * @param numbers the lines of a block of numbers
 */
record Part(Section section, Caption caption, @Nullable Table table, List<Row> numbers) {
    boolean is(Section.Kind kind) {
        return section.kind() == kind;
    }
}
