package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The links between the pages of the manual, and from there to other files of the project. */
class ManualLinksTest {
    private static final Path README = Path.of("../README.md");
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```$");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)]*)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    @Test
    void everyRelativeLinkAndAnchorResolves() throws IOException {
        List<String> broken = brokenLinks(README);
        for (Path page : pages()) {
            broken.addAll(brokenLinks(page));
        }

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(links(README).stream().map(README::resolveSibling)).containsAll(pages());
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("a.md"), """
                # What `auto` saves
                [Good](a.md#what-auto-saves), [no file](b.md), ![no picture](b.png) and [a comment](#plan).
                ```yaml
                # plan
                ```
                """);

        assertThat(brokenLinks(page)).containsExactly("a.md: b.md", "a.md: b.png", "a.md: #plan");
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(README.resolveSibling("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : links(page)) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                broken.add(page.getFileName() + ": " + link);
            }
        }
        return broken;
    }

    private static List<String> links(Path page) throws IOException {
        return inProse(page, RELATIVE_LINK);
    }

    /** As GitHub makes them from the headings. */
    private static Set<String> anchors(Path page) throws IOException {
        Set<String> anchors = new HashSet<>();
        for (String heading : inProse(page, HEADING)) {
            anchors.add(
                    heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
        }
        return anchors;
    }

    private static List<String> inProse(Path page, Pattern pattern) throws IOException {
        String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
        return pattern.matcher(prose).results().map(found -> found.group(1)).toList();
    }
}
