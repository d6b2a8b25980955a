package dev.once.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class SettingsTest {

    @ParameterizedTest
    @CsvSource({
        "url, ftp://erp.example/hunter2, .url",
        "url, https://me:hunter2@erp.example/, .url",
        "url, https://erp.example/hunter2 x, .url",
        "url, '', ' needs either a topic or a url'",
        "topic, results, ' needs either a topic or a url'",
        "secret, hunter2!, .secret",
        "secret, '', .secret",
        "headers.Host, hunter2, .headers.Host",
        "headers.webhook-id, hunter2, .headers.webhook-id",
        "secrets, hunter2, .secrets is not a setting",
        "rate, 0, .rate",
        "concurrency, 0, .concurrency",
        "timeout, 10, .timeout",
        "retention, 45, .retention"
    })
    void aWrongSettingNamesItselfAndNotItsValue(String setting, String value, String named) {
        assertThatThrownBy(() -> routes("shop", Map.of(setting, value)))
                .hasMessageStartingWith("once.destinations.erp" + named)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aServiceThatSendsNeedsAName() {
        assertThatThrownBy(() -> routes("", Map.of())).hasMessageContaining("spring.application.name");
        assertThat(routes("my shop", Map.of()).source()).isEqualTo("my+shop");
        assertThat(new Routes(new OutboxProperties("", Map.of()), "").all()).isEmpty();
    }

    @Test
    void aRouteShowsNoSecret() {
        assertThat(routes("shop", Map.of("url", "https://erp.example/hunter2?key=hunter2"))
                        .get("erp"))
                .hasToString("https://erp.example");
    }

    @Test
    void anEnvironmentVariableNamesADestinationWithoutItsHyphens() {
        var file = new MapConfigurationPropertySource(Map.of("once.destinations.order-results.topic", "old"));
        var variables = ConfigurationPropertySource.from(new SystemEnvironmentPropertySource(
                "systemEnvironment",
                Map.of("ONCE_DESTINATIONS_ORDERRESULTS_TOPIC", "new", "ONCE_DESTINATIONS_AUDITLOG_TOPIC", "audit")));
        DestinationSettings.refuseMisspelt(new Binder(variables, file));
        Routes routes = new Routes(new Binder(variables, file).bindOrCreate("once", OutboxProperties.class), "shop");

        assertThat(routes.all()).hasSize(2);
        assertThat(routes.get("order-results")).hasToString("topic new");
        assertThat(routes.get("audit-log")).hasToString("topic audit");
    }

    private static Routes routes(String application, Map<String, String> changes) {
        Map<String, String> erp = new HashMap<>(Map.of("url", "https://erp.example", "secret", ScriptedPartner.SECRET));
        erp.putAll(changes);
        var source = new MapConfigurationPropertySource();
        erp.forEach((name, value) -> source.put("once.destinations.erp." + name, value));
        DestinationSettings.refuseMisspelt(new Binder(source));
        return new Routes(new Binder(source).bindOrCreate("once", OutboxProperties.class), application);
    }
}
