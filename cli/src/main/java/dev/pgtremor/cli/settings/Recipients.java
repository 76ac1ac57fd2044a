package dev.pgtremor.cli.settings;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.sinks.alerts.Channel;
import dev.pgtremor.sinks.alerts.Recipient;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The alert receivers in config.yaml. No message repeats a URL, which is often the secret. */
final class Recipients {
    private static final List<String> KEYS =
            List.of("type", "name", "url", "url_env", "kinds", "experiments", "group_interval");

    private Recipients() {}

    static List<Recipient> in(Section config, Map<String, String> environment) {
        List<Recipient> recipients = new ArrayList<>();
        for (Section entry : config.sections("alerts", KEYS)) {
            RawValue type = entry.value("type")
                    .orElseThrow(() -> Failure.badInput(entry.place() + ": a receiver needs a type: " + types()));
            Channel channel = Channel.byType().get(type.text().toLowerCase(Locale.ROOT));
            if (channel == null) {
                throw Failure.badInput(type.origin() + ": expected one of " + types());
            }
            Optional<RawValue> groupInterval = entry.value("group_interval");
            if (groupInterval.isPresent()) {
                if (!type.text().equalsIgnoreCase("alertmanager")) {
                    throw Failure.badInput(groupInterval.get().origin() + ": only the type alertmanager has this key");
                }
                channel = channel.withGroupInterval(groupInterval.get().duration());
            }
            RawValue name = entry.value("name").orElse(type);
            if (!name.text().matches("\\w[\\w.-]{0,63}")) {
                throw name.wrong("a name of letters, digits, dots and dashes");
            }
            if (recipients.stream().anyMatch(other -> other.name().equalsIgnoreCase(name.text()))) {
                throw Failure.badInput(
                        entry.place() + ": two receivers are called " + name.text() + "; give each a name of its own");
            }
            Set<Finding.Kind> kinds = entry.values("kinds").stream()
                    .map(kind -> Finding.Kind.named(kind.text(), kind.origin()))
                    .collect(Collectors.toSet());
            recipients.add(new Recipient(
                    name.text(),
                    channel,
                    url(entry, name.text(), environment),
                    kinds.isEmpty() ? Recipient.USUAL_KINDS : kinds,
                    entry.values("experiments").stream().map(RawValue::text).collect(Collectors.toSet())));
        }
        return recipients;
    }

    private static URI url(Section entry, String name, Map<String, String> environment) {
        Optional<RawValue> variable = entry.value("url_env");
        if (variable.isPresent() == entry.value("url").isPresent()) {
            throw Failure.badInput(entry.place() + ": the receiver " + name + " needs either url or url_env");
        }
        RawValue url = entry.value("url").orElseGet(() -> {
            RawValue named = variable.orElseThrow();
            String text = environment.get(named.text());
            if (text == null) {
                throw Failure.badInput(named.origin() + ": the variable "
                        + (named.text().matches("\\w+") ? named.text() + " " : "") + "is not set");
            }
            return new RawValue(text, named.origin());
        });
        return url.webAddress("the URL of the receiver " + name);
    }

    private static String types() {
        return String.join(", ", new TreeSet<>(Channel.byType().keySet()));
    }
}
