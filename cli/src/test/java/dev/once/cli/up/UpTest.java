package dev.once.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.once.cli.OnceProcess;
import dev.once.stack.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("packaged")
class UpTest {

    private final int consumerPort = Ports.free();
    private Path folder;

    @BeforeEach
    void createFolder(@TempDir Path temp) throws IOException {
        folder = Files.createDirectory(temp.resolve("my folder"));
    }

    @Test
    void publishedEventsApplyOnceAndAreThereAfterARestart() throws IOException {
        List<ProcessHandle> descendants;
        try (OnceProcess up = up(consumerPort)) {
            assertThat(up.awaitOutput("Once is up")).contains(":" + consumerPort + "/once/sign-in?token=");
            assertThat(up(0).exitsWith(1)).contains("is in use by another running stack");
            publish("a,1,5\n");
            publish("a,1,5\nb,1,20\n");
            awaitStock(125);
            descendants = up.descendants();
        }
        assertThat(descendants).isNotEmpty();
        await().atMost(OnceProcess.PATIENCE)
                .until(() -> descendants.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
        assertThat(publishing("c,1,1\n").exitsWith(2)).contains("No `once up` is running");

        try (OnceProcess up = up(consumerPort)) {
            up.awaitOutput("Once is up");
            publish("b,1,20\nc,1,1\n");
            awaitStock(126);
        }
    }

    @Test
    void aBusyPortIsNamedWithItsOption() throws IOException {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(up(other.getLocalPort()).exitsWith(1))
                    .contains("Port " + other.getLocalPort() + " is in use", "--consumer-port");
        }
    }

    private OnceProcess up(int port) throws IOException {
        return new OnceProcess(
                folder,
                "up",
                "--data=my data",
                "--consumer-port=" + port,
                "--producer-port=0",
                "--kafka-port=0",
                "--postgres-port=0");
    }

    private void publish(String rows) throws IOException {
        assertThat(publishing(rows).exitsWith(0)).contains("Published");
    }

    private OnceProcess publishing(String rows) throws IOException {
        return new OnceProcess(folder, "publish", "-", "--type=stock.received", "--id-from=receipt")
                .input("receipt,productId,quantity\n" + rows);
    }

    private void awaitStock(int units) {
        await().atMost(OnceProcess.PATIENCE).untilAsserted(() -> {
            URI product = URI.create("http://127.0.0.1:" + consumerPort + "/api/v1/products/1");
            try (InputStream answer = product.toURL().openStream()) {
                assertThat(new String(answer.readAllBytes(), UTF_8)).contains("\"stock\":" + units + ",");
            }
        });
    }
}
