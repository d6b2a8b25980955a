package dev.once.cli.up;

import dev.once.cli.Failure;
import dev.once.stack.Ports;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The ports of {@code once up}. */
final class UpPorts {

    private static final int HIGHEST = 65_535;

    @Option(
            names = "--producer-port",
            paramLabel = "PORT",
            converter = Port.class,
            description = "Default: ${DEFAULT-VALUE}.")
    int producer = 8080;

    @Option(
            names = "--consumer-port",
            paramLabel = "PORT",
            converter = Port.class,
            description = "Default: ${DEFAULT-VALUE}.")
    int consumer = 8081;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            converter = Port.class,
            description = "Default: ${DEFAULT-VALUE}.")
    int kafka = 9092;

    @Option(
            names = "--postgres-port",
            paramLabel = "PORT",
            converter = Port.class,
            description = "Default: ${DEFAULT-VALUE}. For any of these, 0 takes a free port.")
    int postgres = 15_439;

    /** Fails before anything is started, and names every port that cannot be had. */
    void requireFree() {
        Map<String, Integer> byOption = new TreeMap<>(Map.of(
                "--producer-port",
                producer,
                "--consumer-port",
                consumer,
                "--kafka-port",
                kafka,
                "--postgres-port",
                postgres));
        Set<Integer> seen = new HashSet<>();
        StringBuilder busy = new StringBuilder();
        byOption.forEach((option, port) -> {
            if (!seen.add(port)) {
                throw Failure.wrongInput("Port " + port + " is given twice. Choose another with " + option + ".");
            }
            if (!Ports.isFree(port)) {
                busy.append("Port " + port + " is in use. Stop the program that listens on it, or choose another with "
                        + option + ".\n");
            }
        });
        if (!busy.isEmpty()) {
            throw Failure.of(busy.toString());
        }
    }

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > HIGHEST) {
                throw new TypeConversionException("'" + text + "' is not a port from 0 to " + HIGHEST);
            }
            int port = Integer.parseInt(text);
            return port == 0 ? Ports.free() : port;
        }
    }
}
