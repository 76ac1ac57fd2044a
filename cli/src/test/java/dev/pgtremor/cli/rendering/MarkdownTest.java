package dev.pgtremor.cli.rendering;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MarkdownTest {
    @Test
    void markupInANameStaysText() {
        assertThat(Markdown.table(List.of(List.of("a|b", "<b>*x*"), List.of("wal_level", "_[y](z)"))))
                .isEqualTo("""
                        | a\\|b | \\<b\\>\\*x\\* |
                        |---:|---:|
                        | wal_level | \\_\\[y\\](z) |
                        """);
    }

    @Test
    void anItemBeginsNoListOrHeadingOfItsOwn() {
        assertThat(Markdown.list(List.of("1. try", "- old", "# 2", "1.2: SELECT")))
                .isEqualTo("- 1\\. try\n- \\- old\n- \\# 2\n- 1.2: SELECT\n");
    }
}
