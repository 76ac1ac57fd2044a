package dev.pgtremor.cli;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.infra.Broker;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.transport.KafkaSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A broker on loopback that demands TLS, under a certificate of its own making, and then SASL. */
final class GuardedBroker implements AutoCloseable {
    static final String USER = "farm";
    static final String PASSWORD = "right \"one\"; ünd \\ more";

    final int port = TestPorts.next();
    private final Path folder;
    private final Broker broker;

    GuardedBroker(Path folder) throws Exception {
        this.folder = Folders.createPrivate(folder);
        Path keys = folder.resolve("keys.p12");
        Programs.run(new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/keytool",
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        "broker-keys",
                        "-keystore",
                        keys.toString()))
                .orFail("make a certificate");
        Files.writeString(
                folder.resolve("client.properties"),
                "ssl.truststore.location=" + keys + "\nssl.truststore.password=broker-keys\n");
        Files.writeString(folder.resolve("password"), PASSWORD + "\n");
        broker = Broker.start(
                folder.resolve("data"),
                port,
                Map.of(
                        "listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT",
                        "inter.broker.listener.name", "PLAINTEXT",
                        "sasl.enabled.mechanisms", "PLAIN",
                        "sasl.mechanism.inter.broker.protocol", "PLAIN",
                        "listener.name.plaintext.plain.sasl.jaas.config",
                                "org.apache.kafka.common.security.plain.PlainLoginModule required username=self"
                                        + " password=self user_self=self user_farm=\"right \\\"one\\\"; ünd \\\\ more\";",
                        "ssl.keystore.location", keys.toString(),
                        "ssl.keystore.password", "broker-keys",
                        "ssl.truststore.location", keys.toString(),
                        "ssl.truststore.password", "broker-keys"));
    }

    /** The variables that get a client in. */
    Map<String, String> variables() {
        return Map.of(
                "PGTREMOR_KAFKA",
                "127.0.0.1:" + port,
                "PGTREMOR_KAFKA_PROPERTIES",
                folder.resolve("client.properties").toString(),
                "PGTREMOR_KAFKA_USER",
                USER,
                "PGTREMOR_KAFKA_PASSWORD_FILE",
                folder.resolve("password").toString());
    }

    KafkaSettings settings() {
        Map<String, String> environment = new HashMap<>(variables());
        environment.put("PGTREMOR_HOME", folder.toString());
        return new Settings(environment).remotePipeline().orElseThrow();
    }

    @Override
    public void close() {
        broker.close();
    }
}
