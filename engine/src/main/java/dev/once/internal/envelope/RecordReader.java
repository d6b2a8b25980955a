package dev.once.internal.envelope;

import dev.once.internal.database.Failures;
import dev.once.internal.definition.ConsumerDefinition;
import dev.once.internal.definition.Decoder;
import dev.once.internal.json.DataBinder;
import dev.once.internal.json.Fingerprints;
import dev.once.internal.json.JsonScanner;
import dev.once.internal.json.JsonValue;
import dev.once.internal.json.MalformedException;
import dev.once.internal.ledger.Identity;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Reads a record for one consumer: envelope, identity, typed data and fingerprint. Safe for several threads. */
public final class RecordReader {
    public static final int MAX_BYTES = 8 * 1024 * 1024;

    // Reading a large record takes up to ten times its size, so the process reads one of them at a time.
    private static final int LARGE_BYTES = 1024 * 1024;
    private static final Object LARGE_RECORD = new Object();

    private final ConsumerDefinition consumer;
    private final ReadSettings settings;
    private final Map<String, DataBinder> binders = new HashMap<>();
    // Also gives each handled type one string, where each record brings its own.
    private final Map<String, String> typeNames = new HashMap<>();
    private final List<List<String>> unfingerprinted;
    private final JsonScanner scanner;
    private final JsonScanner salvager;

    public RecordReader(ConsumerDefinition consumer, ReadSettings settings, JsonMapper mapper) {
        this.consumer = consumer;
        this.settings = settings;
        JsonMapper strict = DataBinder.strict(mapper, consumer.types().values());
        consumer.types().forEach((type, data) -> binders.put(type, new DataBinder(strict, data)));
        consumer.types().keySet().forEach(type -> typeNames.put(type, type));
        typeNames.putAll(consumer.aliases());
        unfingerprinted = settings.fingerprintIgnore().stream()
                .map(field -> field.startsWith("/") ? Locator.of(field).path() : List.of(field))
                .toList();
        Set<String> wanted = new HashSet<>(Opened.FIELDS);
        unfingerprinted.forEach(wanted::addAll);
        Stream.concat(Form.locators(), settings.layout().locators()).forEach(place -> wanted.addAll(place.path()));
        scanner = new JsonScanner(wanted);
        salvager = scanner.salvaging();
    }

    /** Gives a reading for any bytes. It throws only when a deserializer's surroundings fail, such as its registry. */
    public Reading read(KafkaRecord record) {
        return read(record, true);
    }

    /** Reads no more than it takes to know a copy, unless a deserializer would then have to run twice. */
    public Reading skim(KafkaRecord record) {
        return read(record, consumer.decoder() != null);
    }

    private Reading read(KafkaRecord record, boolean binds) {
        if (record.size() < LARGE_BYTES) {
            return readOrExplain(record, binds);
        }
        synchronized (LARGE_RECORD) {
            return readOrExplain(record, binds);
        }
    }

    private Reading readOrExplain(KafkaRecord record, boolean binds) {
        byte[] value = record.value();
        if (value == null && !Opened.isAnnounced(record.headers(), settings.layout())) {
            return new Reading.Ignored(null);
        }
        String announced = settings.ignoreTypes().isEmpty() ? null : Opened.announcedType(record.headers());
        if (announced != null
                && settings.layout().type() == null
                && settings.ignoreTypes().contains(announced)) {
            return new Reading.Ignored(announced);
        }
        Decoder.Decoded decoded = null;
        try {
            if (value != null && value.length > MAX_BYTES) {
                throw new MalformedException("the record has " + value.length + " bytes, and the limit is 8 MiB");
            }
            decoded = decode(record);
            return read(record, open(scanner, record, decoded), decoded, binds);
        } catch (MalformedException e) {
            return new Reading.Malformed(e.getMessage(), salvageIdentity(record, decoded), null);
        }
    }

    private Reading read(KafkaRecord record, Opened opened, Decoder.@Nullable Decoded decoded, boolean binds)
            throws MalformedException {
        String written = opened.type();
        written = written == null ? settings.defaultType() : written;
        if (written != null && settings.ignoreTypes().contains(written)) {
            return new Reading.Ignored(Identity.checked("type", written));
        }
        Identity identity = identity(opened);
        if (written == null) {
            throw new MalformedException("there is no type; send one, or set the consumer's default-type");
        }
        String type = typeNames.getOrDefault(written, written);
        String timeText = opened.time();
        Instant time =
                timeText == null ? EventTime.ofRecord(record.timestamp()) : EventTime.parse(timeText, settings.zone());
        JsonValue data = opened.data();
        List<List<String>> leftOut = opened.envelopeFields();
        leftOut.addAll(unfingerprinted);
        Envelope envelope = new Envelope(
                identity,
                Identity.checked("type", type),
                time,
                Fingerprints.named(type, data.fingerprintWithout(leftOut)));

        DataBinder binder = binders.get(type);
        if (binder == null) {
            return new Reading.UnknownType(envelope);
        }
        if (!binds) {
            return new Reading.Skimmed(envelope);
        }
        try {
            boolean asDecoded = decoded != null && binder.type().isInstance(decoded.value());
            return new Reading.Valid(envelope, decoded != null && asDecoded ? decoded.value() : binder.bind(data));
        } catch (MalformedException e) {
            return new Reading.Malformed(e.getMessage(), identity, envelope);
        }
    }

    private Decoder.@Nullable Decoded decode(KafkaRecord record) throws MalformedException {
        if (consumer.decoder() == null || record.value() == null) {
            return null;
        }
        try {
            return consumer.decoder()
                    .decode(record.partition().topic(), record.headers().unpack(), record.value());
        } catch (RuntimeException e) {
            if (Failures.isNetwork(e) || Failures.of(e, consumer.retried()) != Failures.Kind.OWN) {
                throw e;
            }
            throw new MalformedException("the deserializer refused the value: " + Failures.describe(e));
        }
    }

    private Opened open(JsonScanner with, KafkaRecord record, Decoder.@Nullable Decoded decoded)
            throws MalformedException {
        byte[] value = record.value();
        JsonValue root;
        if (decoded != null) {
            root = with.scan(decoded.json());
        } else if (value == null || value.length == 0) {
            root = with.scan("{}");
        } else {
            // Of a record that is too large, only the identity is sought.
            root = with.scan(value.length > MAX_BYTES ? Arrays.copyOf(value, MAX_BYTES) : value);
        }
        return new Opened(with, settings.layout(), record.headers(), root);
    }

    private Identity identity(Opened opened) throws MalformedException {
        String source = opened.source();
        return Identity.of(consumer.name(), source == null ? settings.defaultSource() : source, opened.id());
    }

    private @Nullable Identity salvageIdentity(KafkaRecord record, Decoder.@Nullable Decoded decoded) {
        try {
            Identity identity = identity(open(salvager, record, decoded));
            // Bytes that are not UTF-8 were replaced, so this may not be the id that was meant.
            return (identity.source() + identity.id()).contains("\uFFFD") ? null : identity;
        } catch (MalformedException e) {
            return null;
        }
    }
}
