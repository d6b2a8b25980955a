package dev.once.internal.envelope;

import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings of a consumer that bear on reading a record. */
public record ReadSettings(
        Set<String> ignoreTypes,
        List<String> fingerprintIgnore,
        String defaultSource,
        @Nullable String defaultType,
        @Nullable ZoneId zone,
        Layout layout) {

    public static final ReadSettings DEFAULTS = new ReadSettings(Set.of(), List.of(), "", null, null, Layout.STANDARD);
}
