package dev.once.console;

import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The settings under {@code once.operator}.
 *
 * @param token opens the operator API and the console to whoever knows it; without one they are off
 */
@ConfigurationProperties("once.operator")
public record OperatorProperties(String token) {

    /** Leaves the token out. */
    @Override
    public String toString() {
        return "OperatorProperties";
    }
}
