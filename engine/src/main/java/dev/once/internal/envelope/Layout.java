package dev.once.internal.envelope;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where a publisher's own envelope keeps its parts. A part that is not set, or not found, is read as in the standard
 * forms.
 *
 * @param id the id, or several parts that together make it
 */
public record Layout(
        @DefaultValue List<Locator> id,
        @Nullable Locator type,
        @Nullable Locator time,
        @Nullable Locator data) {

    static final Layout STANDARD = new Layout(List.of(), null, null, null);

    Stream<Locator> locators() {
        return Stream.concat(id.stream(), Stream.of(type, time, data).filter(Objects::nonNull));
    }
}
