package dev.pgtremor.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.infra.PortChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path home;

    @Test
    void everySettingHasItsDefault() {
        Settings settings = new Settings(Map.of("HOME", home.toString()));

        assertThat(Arrays.asList(
                        settings.home(),
                        settings.toolCache(),
                        settings.remoteKafka(),
                        settings.kafkaPort(),
                        settings.influxdbPort(),
                        settings.influxd(),
                        settings.postgresBin(),
                        settings.samplePeriod(null),
                        settings.pauseFloorMs(null)))
                .containsExactly(
                        home.resolve(".local/share/pgtremor"),
                        home.resolve(".cache/pgtremor/tools"),
                        Optional.empty(),
                        new PortChoice("kafka_port", 9092, null),
                        new PortChoice("influxdb_port", 8086, null),
                        null,
                        null,
                        Duration.ofSeconds(1),
                        75.0);
    }

    @Test
    void everyServiceHasItsDefault() {
        Settings settings = new Settings(Map.of("HOME", home.toString()));

        assertThat(List.of(
                        settings.pagePort().usual(),
                        settings.healthPort().named(),
                        settings.grafana(),
                        settings.flink().toString(),
                        settings.influxdb().toString(),
                        settings.influxdbLogin(),
                        settings.recipients()))
                .containsExactly(
                        8470,
                        8471,
                        Optional.empty(),
                        "http://127.0.0.1:8081",
                        "http://127.0.0.1:8086",
                        Optional.empty(),
                        List.of());
    }

    @Test
    void aFlagBeatsTheEnvironmentWhichBeatsTheFile() throws IOException {
        Files.writeString(
                home.resolve("config.yaml"), "\ufeff# mine\r\nsample: off\r\npause_floor_ms: 10\r\nkafka:\r\n");
        Settings settings = new Settings(Map.of("PGTREMOR_HOME", home.toString(), "PGTREMOR_PAUSE_FLOOR_MS", "20"));

        assertThat(Arrays.asList(
                        settings.samplePeriod(null),
                        settings.samplePeriod("250ms"),
                        settings.pauseFloorMs(null),
                        settings.pauseFloorMs("30")))
                .containsExactly(null, Duration.ofMillis(250), 20.0, 30.0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "kafka_prot: 1 | :2: unknown key 'kafka_prot'",
                "kafka_port: 99999 | :2: kafka_port: '99999' is not a port",
                "sample: 2s | :2: 'sample' is set twice",
                "kafka_port: [1] | :2: 'kafka_port' takes a single value",
                "kafka_port: a: b | :2: not valid YAML"
            })
    void aMistakeIsNamedWithItsLine(String line, String message) throws IOException {
        Files.writeString(home.resolve("config.yaml"), "sample: 1s\n" + line);

        assertThatThrownBy(() -> new Settings(Map.of("PGTREMOR_HOME", home.toString())).kafkaPort())
                .hasMessageContaining("config.yaml" + message);
    }
}
