package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.formats.InputFormat;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads what the user named, one input after another. One that cannot be read does not keep the others from being read. */
public record ImportLoop(ArchiveStore store, TableOptions tables, InputStream standardInput, ImportListener listener) {
    /** Reads what the words stand for, and returns those of them that name a folder without any run. */
    public List<String> readWords(List<String> words) {
        Map<String, List<Input>> byWord = new LinkedHashMap<>();
        List<Input> all = new ArrayList<>();
        InputResolver resolver = new InputResolver(store);
        for (String word : words) {
            try {
                List<Input> inputs = resolver.resolve(word);
                all.addAll(inputs);
                byWord.put(word, inputs);
            } catch (Failure e) {
                listener.fail(e);
            }
        }
        Set<Input> used = read(all, InputFormats.ALL);
        return byWord.entrySet().stream()
                .filter(word -> word.getValue().stream().noneMatch(input -> input.named() || used.contains(input)))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the inputs that were not passed over. */
    Set<Input> read(List<Input> inputs, List<InputFormat> formats) {
        Map<Input, Runnable> shortcuts = listener.shortcuts(inputs);
        FileGroups groups = new FileGroups(inputs, shortcuts.keySet(), formats, tables, standardInput, listener::warn);
        Set<Input> used = new HashSet<>(groups.inputs());
        for (Input input : groups.inputs()) {
            try {
                shortcuts
                        .getOrDefault(input, () -> groups.read(input, listener))
                        .run();
            } catch (RuntimeException e) {
                String message = String.valueOf((e instanceof Failure ? e : input.cannotRead(e)).getMessage());
                // To leave out a run that --skip does not fit would change the result without the user's say.
                if (input.named() || message.contains("--skip")) {
                    listener.fail(Failure.badInput(
                            message.contains(input.name()) ? message : input.name() + ": " + message, e));
                } else {
                    listener.warn(new Warning(input.name(), null, "passed over: " + message));
                    used.remove(input);
                }
            }
        }
        return used;
    }
}
