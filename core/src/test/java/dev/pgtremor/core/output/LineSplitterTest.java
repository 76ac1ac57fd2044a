package dev.pgtremor.core.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LineSplitterTest {
    @Property(seed = "42", tries = 2000)
    void howeverTheBytesComeTheLinesAreThoseOfTheText(@ForAll long seed) {
        Random random = new Random(seed);
        String text = random.ints(30, 0, 7)
                .mapToObj(List.of("a", "a word", "é\ufffd", "\t", "\n", "\r", "\r\n")::get)
                .collect(joining("", "", "\n"));
        byte[] bytes = text.getBytes(UTF_8);
        List<String> lines = new ArrayList<>();
        LineSplitter splitter = new LineSplitter(1000, lines::add);

        for (int at = 0; at < bytes.length; ) {
            int count = Math.min(random.nextInt(8), bytes.length - at);
            splitter.add(Arrays.copyOfRange(bytes, at, at + 8), count);
            at += count;
        }

        assertThat(lines).isEqualTo(text.lines().toList());
    }
}
