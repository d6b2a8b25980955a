package dev.once.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.once.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.List;

/** What became of the records that a consumer read. */
record Counts(long read, long applied, long absorbed, long parked) {

    /** The counts of a running service since its start, over all of its consumers. */
    static Counts scrape(String serviceUrl) {
        URI metrics = URI.create(serviceUrl + "/actuator/prometheus?includedNames=once_records");
        try (InputStream in = metrics.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            List<String> lines = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("once_records_total{"))
                    .toList();
            return new Counts(sum(lines, ""), sum(lines, "applied"), sum(lines, "duplicate"), sum(lines, "parked"));
        } catch (IOException e) {
            throw Failure.of("Cannot read the consumer's metrics at " + metrics + ": " + e);
        }
    }

    private static long sum(List<String> lines, String outcome) {
        return lines.stream()
                .filter(line -> line.contains("outcome=\"" + outcome))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
