package dev.once.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.cli.OnceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("packaged")
class DemoTest {

    private static final String AWKWARD_EVENTS = """
            {"eventId":"paid-early","type":"order.paid","orderId":"a","paymentId":"p","amount":600}
            {"eventId":"a","type":"order.placed","orderId":"a","userId":1,"cartId":"a","lines":[{"productId":900,"quantity":6,"unitPrice":100}]}
            {"eventId":"b","type":"order.placed","orderId":"b","userId":1,"cartId":"b","lines":[{"productId":900,"quantity":6,"unitPrice":100}]}
            {"eventId":"stock-late","type":"stock.received","productId":900,"quantity":10}
            {"eventId":"stock-late","type":"stock.received","productId":901,"quantity":10}
            {"eventId":"orphan","type":"order.cancelled","orderId":"never-placed"}
            {"eventId":"like","type":"like.added","userId":1,"productId":900}
            {"eventId":"unlike","type":"like.removed","userId":1,"productId":900}
            """;

    @TempDir
    Path temp;

    @Test
    void aFileWithCompetingEarlyAndConflictingEventsEndsEqualToTheModel() throws IOException {
        Path folder = Files.createDirectory(temp.resolve("my folder"));
        Files.writeString(folder.resolve("my events.jsonl"), AWKWARD_EVENTS);

        try (OnceProcess demo = new OnceProcess(folder, "demo", "my events.jsonl")) {
            assertThat(demo.exitsWith(0))
                    .contains("SIGKILL", "Parked: 2 conflict, 1 waiting", "it booked: 1.", "PASSED")
                    .containsPattern("Delivery +16 +6 +7 +3\n")
                    .containsPattern("Replay +16 +0 ")
                    .containsPattern("Units in stock +4 ");
        }
        assertThat(folder).isDirectoryNotContaining("glob:**/once-stack-*");
    }
}
