package dev.once.internal.inbox;

import java.util.Collection;
import java.util.List;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Binds {@code once.consumers.*}, and refuses a misspelt setting or consumer, which would otherwise do nothing. */
final class SettingsBinder {
    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("once.consumers");

    private final Environment environment;

    SettingsBinder(Environment environment) {
        this.environment = environment;
    }

    ConsumerSettings bind(String consumer) {
        BindHandler strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, SettingsBinder::hasExactNames);
        return Binder.get(environment)
                .bindOrCreate(PREFIX.append(consumer), Bindable.of(ConsumerSettings.class), strict);
    }

    void refuseOthersThan(Collection<String> consumers) {
        List<ConfigurationPropertyName> known =
                consumers.stream().map(PREFIX::append).toList();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names && hasExactNames(source)) {
                for (ConfigurationPropertyName name : names.filter(PREFIX::isAncestorOf)) {
                    if (known.stream().noneMatch(consumer -> consumer.isAncestorOf(name))) {
                        throw new IllegalStateException(
                                "The setting %s names no consumer. This service has: %s".formatted(name, consumers));
                    }
                }
            }
        }
    }

    // In an environment variable, an underscore may stand for a dot or a hyphen.
    private static boolean hasExactNames(ConfigurationPropertySource source) {
        return !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource);
    }
}
