package dev.once.internal.envelope;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The standard envelopes. Each part lists the places where it may stand, and the first that is filled counts. */
@SuppressWarnings("ImmutableEnumChecker")
enum Form {
    BINARY(at("header:ce_id"), at("header:ce_source"), at("header:ce_type"), at("header:ce_time")),
    STRUCTURED(at("/id"), at("/source"), at("/type"), at("/time")),
    DEBEZIUM(at("header:id"), at(), at("header:eventType", "/eventType"), at("/occurredAt")),
    PLAIN(at("/eventId"), at(), at("/eventType", "/type", "header:__TypeId__", "header:eventType"), at("/occurredAt"));

    final List<Locator> id;
    final List<Locator> source;
    final List<Locator> type;
    final List<Locator> time;

    Form(List<Locator> id, List<Locator> source, List<Locator> type, List<Locator> time) {
        this.id = id;
        this.source = source;
        this.type = type;
        this.time = time;
    }

    static Stream<Locator> locators() {
        return Arrays.stream(values())
                .flatMap(form -> Stream.of(form.id, form.source, form.type, form.time))
                .flatMap(List::stream);
    }

    private static List<Locator> at(String... places) {
        return Arrays.stream(places).map(Locator::of).toList();
    }
}
