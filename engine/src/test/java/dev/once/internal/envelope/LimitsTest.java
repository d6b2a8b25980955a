package dev.once.internal.envelope;

import static dev.once.internal.envelope.Records.parcel;
import static dev.once.internal.envelope.Records.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.stack.JavaProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads records at and past each limit, in a process with a small heap and a deadline. */
public class LimitsTest {
    private static final int ROOM = RecordReader.MAX_BYTES - 100;

    @Test
    void recordsAtEachLimitAreReadAndThosePastItAreRefusedInASmallHeap(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("limits.log");
        try (JavaProcess process =
                JavaProcess.mainClass(LimitsTest.class).jvmOptions("-Xmx160m").start(log)) {
            assertThat(process.onExit().get(120, TimeUnit.SECONDS))
                    .as(() -> process.failure("failed").getMessage())
                    .isZero();
        }
        assertThat(Files.readString(log)).contains("all limits hold");
    }

    public static void main(String[] arguments) {
        RecordReader reader = Records.reader(ReadSettings.DEFAULTS);
        accepts(reader, withExtra("\"" + "x".repeat(ROOM) + "\""));
        accepts(reader, withExtra("[" + filled(i -> "{},") + "0]"));
        accepts(reader, withExtra("[" + filled(i -> "1e9,") + "0]"));
        accepts(reader, withExtra("[" + filled(i -> "1" + "0".repeat(990) + ".0,") + "0]"));
        accepts(reader, withExtra("{" + filled(i -> "\"" + Integer.toString(i, 36) + "\":0,") + "\"\":0}"));
        accepts(reader, withExtra("[".repeat(199) + "]".repeat(199)));
        accepts(reader, record("{\"count\":1}", "ce_id", "\uD83D\uDE00".repeat(1_024), "ce_type", "parcel"));

        refuses(reader, withExtra("\"" + "x".repeat(ROOM + 100) + "\""), "the limit is 8 MiB");
        refuses(reader, withExtra("[".repeat(200) + "]".repeat(200)), "200 levels of nesting");
        refuses(reader, withExtra("[".repeat(ROOM)), "200 levels of nesting");
        refuses(reader, withExtra("1".repeat(ROOM)), "Number value length");
        refuses(reader, parcel(filled(i -> "\"id\":0,") + "\"count\":1"), "Duplicate");
        refuses(
                reader,
                record("{\"count\":1}", "ce_id", "x".repeat(1_025), "ce_type", "parcel"),
                "more than 1,024 characters");
        refuses(
                reader,
                record("{\"type\":\"parcel\",\"eventId\":\"" + "x".repeat(ROOM) + "\"}"),
                "more than 1,024 characters");
        System.out.println("all limits hold");
    }

    private static KafkaRecord withExtra(String value) {
        return parcel("\"count\":1,\"extra\":" + value);
    }

    private static String filled(IntFunction<String> piece) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; text.length() < ROOM - 1_000; i++) {
            text.append(piece.apply(i));
        }
        return text.toString();
    }

    private static void accepts(RecordReader reader, KafkaRecord record) {
        assertThat(reader.read(record)).isInstanceOf(Reading.Valid.class);
    }

    private static void refuses(RecordReader reader, KafkaRecord record, String cause) {
        assertThat(reader.read(record))
                .isInstanceOfSatisfying(
                        Reading.Malformed.class,
                        malformed -> assertThat(malformed.error()).contains(cause));
    }
}
