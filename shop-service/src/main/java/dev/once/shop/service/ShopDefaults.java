package dev.once.shop.service;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.ResourcePropertySource;

/** Puts the services' shared defaults below every other source of properties. */
final class ShopDefaults implements EnvironmentPostProcessor {

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        try {
            var defaults = new ClassPathResource("/shop-defaults.properties", ShopDefaults.class);
            environment.getPropertySources().addLast(new ResourcePropertySource(defaults));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
