package dev.once.internal.envelope;

import static dev.once.internal.envelope.Records.parcel;
import static dev.once.internal.envelope.Records.record;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.envelope.Records.Parcel;
import dev.once.internal.ledger.LedgerKey;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordReaderTest {
    private static final String DATA = "{\"count\":20,\"note\":\"fragile\"}";
    private static final String ESCAPED = "\"" + DATA.replace("\"", "\\\"") + "\"";
    private static final String STRUCTURED = "{\"specversion\":\"1.0\",\"id\":\"p-1\",\"type\":\"parcel\",";

    private final RecordReader reader = Records.reader(ReadSettings.DEFAULTS);

    static Stream<KafkaRecord> formsOfOneEvent() {
        return Stream.of(
                parcel("\"count\":20,\"note\":\"fragile\""),
                record(
                        "\uFEFF {\"note\" : \"fr\\u0061gile\", \"count\":2e1,\n\"eventType\":\"parcel\",\"eventId\":\"p\\u002d1\"}"),
                parcel("\"count\":\"20\",\"note\":\"fragile\",\"occurredAt\":\"2030-01-01T00:00Z\""),
                record(
                        "{\"eventId\":\"p-1\",\"count\":20.00,\"note\":\"fragile\"}",
                        "__TypeId__",
                        "com.example.Parcel"),
                record(
                        DATA,
                        "ce_id",
                        "p-1",
                        "ce_type",
                        "parcel",
                        "content-type",
                        "application/json",
                        "traceparent",
                        "00-1"),
                record(STRUCTURED + "\"data\":" + DATA + "}"),
                record(
                        "{\"data\":" + DATA + ",\"id\":\"p-1\",\"type\":\"parcel\"}",
                        "content-type",
                        "Application/CloudEvents+JSON; charset=UTF-8"),
                record(STRUCTURED + "\"data_base64\":\"" + Base64.getEncoder().encodeToString(DATA.getBytes(UTF_8))
                        + "\"}"),
                record(DATA, "id", "p-1", "eventType", "parcel"),
                record("{\"eventType\":\"parcel\",\"count\":20,\"note\":\"fragile\"}", "id", "p-1"),
                record(ESCAPED, "id", "p-1", "eventType", "parcel"),
                record(
                        "{\"schema\":{\"type\":\"struct\"},\"payload\":" + DATA + "}",
                        "id",
                        "p-1",
                        "eventType",
                        "parcel"),
                record(
                        "{\"schema\":{\"type\":\"string\"},\"payload\":" + ESCAPED + "}",
                        "id",
                        "p-1",
                        "eventType",
                        "parcel"),
                record(
                        "{\"schema\":{},\"payload\":{\"eventType\":\"parcel\",\"payload\":" + ESCAPED + "}}",
                        "id",
                        "p-1"),
                record("{\"schema\":null,\"payload\":" + DATA + "}", "id", "p-1", "eventType", "parcel"),
                record(
                        "{\"eventId\":\"p-1\",\"type\":\"parcel\",\"count\":20,\"note\":\"fragile\"}",
                        "id",
                        "new on each retry"));
    }

    /** Keys and fingerprints are stored, so these values may never change. */
    @ParameterizedTest
    @MethodSource("formsOfOneEvent")
    void eachFormOfAnEventHasTheSameKeyFingerprintAndData(KafkaRecord form) {
        Reading.Valid valid = valid(reader.read(form));

        assertThat(valid.envelope().identity().key()).hasToString("1dee6e3e-c67d-c803-45d5-785c590b08b9");
        assertThat(valid.envelope().fingerprint()).isEqualTo(8279160251082380133L);
        assertThat(valid.data()).isEqualTo(new Parcel(20, "fragile", null));
    }

    @Test
    void theFingerprintOfEachKindOfValueIsPinned() {
        assertThat(fingerprint(
                        reader, parcel("\"count\":1,\"x\":[null,true,false,-0.50,1e30,\"\\ud55c\",{\"\":[]},{}]")))
                .isEqualTo(6239450825671064945L);
    }

    @Test
    void aTimeOrderedIdKeepsItsTimeAtTheFrontOfItsKey() {
        assertThat(LedgerKey.of("depot", "/a", "0190b7a2-5c3e-7d41-8a6f-0123456789ab"))
                .hasToString("0190b7a2-5c3e-0dd7-37b0-95d377bb3926");
        assertThat(LedgerKey.of("depot", "/a", "01J2VT4Q1Y8Z3M5N7P9R0S2T4V"))
                .hasToString("0190b7a2-5c3e-1ef7-3679-b26eaa223f65");
    }

    @Test
    void otherDataGivesAnotherFingerprint() {
        List<String> values = List.of(
                "1",
                "2",
                "1.5",
                "\"01\"",
                "\"1.0\"",
                "\"\"",
                "null",
                "true",
                "false",
                "\"true\"",
                "[]",
                "{}",
                "[1,2]",
                "[2,1]",
                "[[1],2]",
                "[1,[2]]",
                "{\"a\":1,\"b\":2}",
                "{\"a\":2,\"b\":1}",
                "{\"0\":1,\"1\":2}",
                "{\"type\":1}",
                "{\"eventId\":1}",
                "9007199254740992",
                "9007199254740993",
                "18446744073709551617");

        assertThat(values.stream().map(value -> fingerprint(reader, parcel("\"count\":1,\"x\":" + value))))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "count":3.7                          | count: must be a whole number
            "count":1e-400                       | count: must be a whole number
            "count":1e999999999                  | count: must be a whole number
            "count":1e99999999999                | out of range
            "count":"3.0"                        | count: must be a whole number
            "count":""                           | count: must be a whole number
            "count":true                         | count: must be a whole number
            "count":[3]                          | count: must be a whole number
            "count":1e400                        | count: does not fit in 64 bits
            "count":9223372036854775808          | count: does not fit in 64 bits
            "count":null                         | count: is missing or null
            "note":"no count"                    | count: is missing or null
            "count":-1                           | count must not be negative
            "count":1,"count":2                  | "count"
            "count":1,"x":{"y":1,"y":1}          | "y"
            "count":1,"boxes":[{"weight":2147483648}] | boxes[0].weight: does not fit in 32 bits
            "count":1,"occurredAt":"2027-02-30T00:00:00Z" | neither ISO 8601
            "count":1,"occurredAt":"2027-02-03"  | neither ISO 8601
            "count":1,"occurredAt":1800000000.5  | occurredAt must be text or a whole number
            "count":1,"occurredAt":1800000000000000 | nor epoch milliseconds
            "count":1,"occurredAt":"2027-02-03T04:05:06" | zone setting
            "count":1} {                         | more text after
            "count":                             | not valid JSON
            """)
    void whatWouldBeGuessedIsMalformedAndKeepsItsIdentity(String fields, String error) {
        Reading.Malformed malformed = malformed(reader.read(parcel(fields)));

        assertThat(malformed.error()).contains(error);
        assertThat(malformed.identity().id()).isEqualTo("p-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "\"\"", "\" \"", "true", "1.5", "{}", "\"a\\u0000\"", "\"a\\udc00\""})
    void anUnusableIdIsMalformedAndHasNoIdentity(String id) {
        assertThat(malformed(reader.read(record("{\"eventId\":" + id + ",\"type\":\"parcel\",\"count\":1}")))
                        .identity())
                .isNull();
    }

    @Test
    void aNumberAsAnIdIsItsDigits() {
        for (String id : List.of("12345678901234567890123", "1234567890123456789012.3e1")) {
            assertThat(reader.read(record("{\"eventId\":" + id + ",\"type\":\"x\"}"))
                            .identity()
                            .id())
                    .isEqualTo("12345678901234567890123");
        }
    }

    @Test
    void bytesThatAreNotTextAreMalformed() {
        byte[] latin = "{\"eventId\":\"caf\u00e9\",\"type\":\"parcel\",\"count\":1}".getBytes(ISO_8859_1);

        assertThat(reader.read(record(latin)))
                .isEqualTo(new Reading.Malformed("the value is not UTF-8 text", null, null));
        assertThat(reader.read(record(new byte[0]))).isInstanceOf(Reading.Malformed.class);
        assertThat(reader.read(record("[1]"))).isInstanceOf(Reading.Malformed.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "2027-05-06T16:08:09.123456789+0900"       | 2027-05-06T07:08:09.123456789Z
            "2027-05-06T16:08:09.1234567891+09"        | 2027-05-06T07:08:09.123456789Z
            "2027-05-06 03:38:09,5-03:30"              | 2027-05-06T07:08:09.500Z
            "2027-05-06t07:08z"                        | 2027-05-06T07:08:00Z
            "2027-05-06T16:08:09+09:00[Asia/Seoul]"    | 2027-05-06T07:08:09Z
            1809587289001                              | 2027-05-06T07:08:09.001Z
            "1809587289001"                            | 2027-05-06T07:08:09.001Z
            null                                       | 2027-01-15T08:00:00Z
            """)
    void timesAreReadAsPublishersWriteThem(String written, Instant time) {
        assertThat(valid(reader.read(parcel("\"count\":1,\"occurredAt\":" + written)))
                        .envelope()
                        .time())
                .isEqualTo(time);
    }

    @Test
    void aTombstoneIsIgnoredAndATypeWithNoHandlerIsUnknown() {
        assertThat(reader.read(record((String) null, "id", "p-1"))).isEqualTo(new Reading.Ignored(null));
        assertThat(reader.read(record("{\"eventId\":\"p-1\",\"type\":\"letter\"}")))
                .isInstanceOf(Reading.UnknownType.class);
    }

    @Test
    void theSettingsFillInWhatAPublisherLeavesOut() {
        RecordReader lenient = Records.reader(new ReadSettings(
                Set.of("audit"),
                List.of("sentAt", "/meta/try"),
                "/depot",
                "parcel",
                ZoneId.of("Asia/Seoul"),
                Layout.STANDARD));
        Envelope envelope = valid(
                        lenient.read(record("{\"eventId\":\"a\",\"count\":1,\"occurredAt\":\"2027-05-06T09:00:00\"}")))
                .envelope();

        assertThat(envelope.identity().source()).isEqualTo("/depot");
        assertThat(envelope.time()).isEqualTo("2027-05-06T00:00:00Z");
        assertThat(lenient.read(record("not JSON", "ce_id", "a", "ce_type", "audit")))
                .isEqualTo(new Reading.Ignored("audit"));
        assertThat(fingerprint(lenient, parcel("\"count\":1,\"sentAt\":5,\"meta\":{\"try\":2,\"by\":1}")))
                .isEqualTo(fingerprint(lenient, parcel("\"count\":1,\"meta\":{\"by\":1}")))
                .isNotEqualTo(fingerprint(lenient, parcel("\"count\":1,\"meta\":{\"by\":2}")));
    }

    @Test
    void aPublishersOwnLayoutIsReadBesideTheStandardOnes() {
        Layout layout = new Layout(
                List.of(Locator.of("header:tenant"), Locator.of("/meta/ids/0")),
                Locator.of("/meta/kind"),
                Locator.of("/body/at"),
                Locator.of("/body"));
        RecordReader own = Records.reader(new ReadSettings(Set.of(), List.of(), "", null, null, layout));
        String value =
                "{\"meta\":{\"ids\":[\"%s\"],\"kind\":\"parcel\"},\"body\":{\"at\":5,\"count\":20,\"note\":\"fragile\"}}";
        Envelope envelope =
                valid(own.read(record(value.formatted("c"), "tenant", "a:b"))).envelope();

        assertThat(envelope.identity().id()).isEqualTo("a\\:b:c");
        assertThat(own.read(record(value.formatted("b:c"), "tenant", "a"))
                        .identity()
                        .id())
                .isEqualTo("a:b\\:c");
        assertThat(envelope.time()).isEqualTo(Instant.ofEpochMilli(5));
        assertThat(envelope.fingerprint()).isEqualTo(fingerprint(own, parcel("\"count\":20,\"note\":\"fragile\"")));
        assertThat(malformed(own.read(record(value.formatted("c"), "id", "random")))
                        .error())
                .contains("the header tenant is missing");
    }

    private static long fingerprint(RecordReader with, KafkaRecord record) {
        return valid(with.read(record)).envelope().fingerprint();
    }

    private static Reading.Valid valid(Reading reading) {
        assertThat(reading).isInstanceOf(Reading.Valid.class);
        return (Reading.Valid) reading;
    }

    private static Reading.Malformed malformed(Reading reading) {
        assertThat(reading).isInstanceOf(Reading.Malformed.class);
        return (Reading.Malformed) reading;
    }
}
