package dev.pgtremor.cli;

import dev.pgtremor.programs.Folders;
import dev.pgtremor.sinks.alerts.Mailbox;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/**
 * The local stack that most tests share. It holds other tests' runs, so a test names its own experiment and asks only
 * about that. A test that stops or kills it starts it again.
 */
final class SharedStack implements AutoCloseable {
    private static final int WEBHOOKS = 8;

    final Influx influx;

    private final Path root = Files.createTempDirectory("pgtremor-shared-stack-");
    private final Product owner = new Product(Folders.createPrivate(root.resolve("a stack's home")), root);
    private final List<Webhook> webhooks = new ArrayList<>();
    private int webhooksTaken;

    /** A receiver that hears of one experiment alone, so that other tests' alerts cannot make a storm for it. */
    record Webhook(String experiment, Mailbox mailbox) {}

    /** It asks for the kinds that say whether a run is fit to publish, most of which are not sent otherwise. */
    final Webhook fitnessWebhook = new Webhook("unfit", new Mailbox(0));

    SharedStack() throws IOException {
        StringBuilder config = new StringBuilder("alerts:\n");
        for (int i = 1; i <= WEBHOOKS; i++) {
            Webhook webhook = new Webhook("alerted-" + i, new Mailbox(0));
            webhooks.add(webhook);
            config.append("  - {type: webhook, name: hook-%d, url: '%s', experiments: [%s]}\n"
                    .formatted(i, webhook.mailbox().url(), webhook.experiment()));
        }
        config.append(
                "  - {type: webhook, url: '%s', experiments: [%s], kinds: [old-snapshot, busy-host, client-bound]}\n"
                        .formatted(fitnessWebhook.mailbox().url(), fitnessWebhook.experiment()));
        Files.writeString(owner.home.resolve("config.yaml"), config);
        influx = owner.up();
    }

    /** Commands in the stack's home, with the test's own files in the given folder. */
    Product product(Path folder) {
        Product product = new Product(owner.home, folder);
        product.environment.putAll(owner.environment);
        return product;
    }

    /** A webhook and its experiment, which no other test gets. */
    Webhook newWebhook() {
        if (webhooksTaken == WEBHOOKS) {
            throw new IllegalStateException("all webhooks are taken; raise SharedStack.WEBHOOKS");
        }
        return webhooks.get(webhooksTaken++);
    }

    /** Keeps the stack's last two logs in target/shared-stack, where they may explain a failure. */
    @Override
    public void close() throws IOException {
        influx.close();
        owner.down();
        webhooks.forEach(webhook -> webhook.mailbox().close());
        fitnessWebhook.mailbox().close();
        Path kept = Files.createDirectories(Path.of("target/shared-stack"));
        for (Path file : Folders.list(owner.home.resolve("stack"))) {
            if (file.getFileName().toString().startsWith("stack.log")) {
                Files.copy(file, kept.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        Folders.remove(root);
    }
}
