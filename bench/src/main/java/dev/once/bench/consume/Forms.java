package dev.once.bench.consume;

import dev.once.bench.Bench;
import dev.once.bench.Contender;
import dev.once.bench.Workload;
import dev.once.bench.drain.Drain;
import dev.once.bench.drain.Feed.Entry;
import dev.once.cli.demo.SampleEvent;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.header.internals.RecordHeaders;
import tools.jackson.databind.json.JsonMapper;

/** The same likes in each envelope form. */
public final class Forms implements Workload {

    @Override
    public String name() {
        return "forms";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Drain plain = Samples.likes(bench, bench.size(Samples.LIKES / 2));
        bench.compare(
                name(),
                Drain.UNIT,
                plain.by("plain", Likes.once(bench)),
                in(bench, plain, "binary", Forms::binary),
                in(bench, plain, "structured", Forms::structured),
                in(bench, plain, "debezium", Forms::debezium));
    }

    private static Contender in(Bench bench, Drain plain, String name, Function<SampleEvent, Entry> form) {
        var entries = Samples.of(bench).likes(plain.feed().records()).map(form);
        return new Drain(bench, Samples.publish(bench, entries), plain.check()).by(name, Likes.once(bench));
    }

    private static Entry binary(SampleEvent event) {
        Map<String, String> headers = new HashMap<>(Map.of("content-type", "application/json"));
        attributes(event).forEach((name, value) -> headers.put("ce_" + name, value));
        return entry(event, event.data(), headers);
    }

    private static Entry structured(SampleEvent event) {
        Map<String, Object> value = new HashMap<>(attributes(event));
        value.put("data", event.data());
        return entry(event, value, Map.of("content-type", "application/cloudevents+json"));
    }

    private static Entry debezium(SampleEvent event) {
        return entry(
                event,
                event.data(),
                Map.of("id", event.id(), "eventType", event.type().typeName()));
    }

    private static Map<String, String> attributes(SampleEvent event) {
        return Map.of(
                "specversion", "1.0",
                "id", event.id(),
                "source", "/producer",
                "type", event.type().typeName(),
                "time", event.time().toString());
    }

    private static Entry entry(SampleEvent event, Object value, Map<String, String> headerTexts) {
        RecordHeaders headers = new RecordHeaders();
        headerTexts.forEach((name, text) -> headers.add(name, text.getBytes(StandardCharsets.UTF_8)));
        return new Entry(event.data().key(), JsonMapper.shared().writeValueAsBytes(value), headers);
    }
}
