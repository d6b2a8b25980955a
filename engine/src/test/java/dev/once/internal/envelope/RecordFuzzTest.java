package dev.once.internal.envelope;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.once.internal.database.Text;
import dev.once.internal.envelope.Records.Parcel;
import dev.once.stack.JavaProcess;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Any bytes give an event or a parking reason. {@code -Donce.fuzz.seconds=N} searches for longer, from a new seed. */
public class RecordFuzzTest {
    private static final RecordReader READER = Records.reader(ReadSettings.DEFAULTS);
    private static final String[][] HEADERS = {
        {"ce_id", "1", "ce_type", "parcel"},
        {},
        {"id", "1", "eventType", "parcel"},
        {"content-type", "application/cloudevents+json"}
    };
    private static final JsonMapper TREES = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    // The first byte picks the headers.
    private static final List<String> SEEDS = List.of(
            "0{\"count\":12.0e1,\"note\":\"\\u00e9\",\"boxes\":[{\"weight\":\"7\"}],\"x\":[null,true,-0.5]}",
            "1{\"eventId\":41,\"type\":\"parcel\",\"count\":9223372036854775807,\"occurredAt\":\"2027-05-06T16:08:09.12+09:00\"}",
            "2{\"schema\":{},\"payload\":\"{\\\"count\\\":3,\\\"occurredAt\\\":1809587289001}\"}",
            "3{\"specversion\":\"1.0\",\"id\":\"a\",\"source\":\"/s\",\"type\":\"parcel\",\"data_base64\":\"eyJjb3VudCI6MX0=\"}",
            "3{\"id\":\"a\",\"time\":\"2027-05-06t07:08z\",\"type\":\"parcel\",\"data\":{\"count\":1e2}}");

    @Test
    void noBytesCrashHangOrRoundTheReader(@TempDir Path folder) throws Exception {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        for (String seed : SEEDS) {
            Files.writeString(corpus.resolve("seed" + SEEDS.indexOf(seed)), seed);
        }
        int seconds = Integer.getInteger("once.fuzz.seconds", 0);
        try (JavaProcess jazzer = JavaProcess.mainClass(Jazzer.class)
                .workingFolder(folder)
                .jvmOptions("-Xmx256m", "-XX:+UseSerialGC")
                .arguments(
                        "--target_class=" + getClass().getName(),
                        "--instrumentation_includes=dev.once.**:tools.jackson.core.**")
                .arguments("--custom_hook_includes=dev.once.**", "-timeout=20", "-max_len=512", corpus.toString())
                .arguments(
                        seconds == 0
                                ? new String[] {"-seed=1", "-runs=10000"}
                                : new String[] {"-max_total_time=" + seconds})
                .start(folder.resolve("jazzer.log"))) {
            int exit = jazzer.onExit().get(seconds + 180L, TimeUnit.SECONDS);
            String log = Files.readString(jazzer.log(), ISO_8859_1);
            String end = log.substring(Math.max(0, log.length() - 6_000));
            assertThat(exit).as(end).isZero();
            assertThat(end).contains("Done ");
            System.out.println(end.substring(end.lastIndexOf("Done ")));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        int form = input[0] & 3;
        byte[] value = Arrays.copyOfRange(input, 1, input.length);
        Reading reading = READER.read(Records.record(value, HEADERS[form]));
        if (reading.identity() != null) {
            assertThat(Text.isStorable(
                            reading.identity().id() + reading.identity().source()))
                    .isTrue();
        }
        if (form == 0 && value.length > 0 && reading instanceof Reading.Valid valid) {
            JsonNode tree = TREES.readTree(new String(value, UTF_8).replaceFirst("^\uFEFF", ""));
            assertThat(new BigDecimal(tree.get("count").asString()))
                    .isEqualByComparingTo(BigDecimal.valueOf(((Parcel) valid.data()).count()));
            Reading respelled = READER.read(Records.record(TREES.writeValueAsBytes(tree), HEADERS[form]));
            // A number's shortest spelling may have an exponent that is past reading.
            if (!(respelled instanceof Reading.Malformed malformed
                    && malformed.error().contains("exponent"))) {
                assertThat(respelled.envelope()).isEqualTo(valid.envelope());
            }
        }
    }
}
