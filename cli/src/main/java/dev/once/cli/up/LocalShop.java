package dev.once.cli.up;

import dev.once.cli.Cleanup;
import dev.once.cli.publish.Outgoing;
import dev.once.cli.publish.Publisher;
import dev.once.shop.model.Topics;
import dev.once.stack.LocalStack;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxGateway;
import dev.once.stack.sandbox.SandboxPartner;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The shop's two services and their sandbox partners, wired together on a running stack. */
final class LocalShop {

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int STOREFRONT_PRODUCTS = 6;
    private static final String FIRST_STOCK = """
            {"eventId":"storefront-stock-%1$s","type":"stock.received","productId":%1$s,"quantity":100}""";

    private final LocalStack stack;
    private final Cleanup cleanup;
    private final Service producer;
    private final Service consumer;
    private final Map<String, String> partnerUrls = new LinkedHashMap<>();

    LocalShop(LocalStack stack, UpPorts ports, Cleanup cleanup) {
        this.stack = stack;
        this.cleanup = cleanup;
        consumer = new Service("consumer", stack, ports.consumer);
        producer = new Service("producer", stack, ports.producer).quickStart();
    }

    /** Returns once both services answer. */
    RunningUp start() {
        connect(producer, "gateway", SandboxGateway.start().partner());
        for (String name : List.of("erp", "settlement", "logistics", "notifications")) {
            connect(
                    consumer,
                    name,
                    SandboxPartner.named(name).deduplicating(true).start());
        }
        String token = randomToken();
        producer.with(Map.of("shop.storefront", "true", "shop.consumer-url", consumer.url()));
        List<Service> services = List.of(consumer, producer);
        stockTheStorefront();
        services.forEach(service ->
                cleanup.add(service).with(Map.of("once.operator.token", token)).start());
        services.forEach(Service::awaitReady);
        return new RunningUp(
                Path.of("").toAbsolutePath(), stack.bootstrapServers(), producer.url(), consumer.url(), token);
    }

    /** Where each partner shows its counts. */
    Map<String, String> partnerUrls() {
        return partnerUrls;
    }

    /** People kill these to see what happens. One that cannot start again ends the command with its log. */
    void restartWhatEnded(PrintWriter err) {
        if (!stack.isRunning() && !cleanup.isInterrupted()) {
            err.println("Kafka or PostgreSQL has ended. Starting it again.");
            stack.startPostgres();
            stack.startKafka();
        }
        for (Service service : List.of(consumer, producer)) {
            if (!service.process().isAlive() && !cleanup.isInterrupted()) {
                err.println("The " + service.name() + " has ended. Starting it again.");
                service.start();
                service.awaitReady();
            }
        }
    }

    private void connect(Service service, String name, Partner partner) {
        service.with(cleanup.add(partner).settings());
        partnerUrls.put(name, URI.create(partner.url()).resolve("/stats").toString());
    }

    /** The ids are fixed, so the consumer absorbs these at every start but the first. */
    private void stockTheStorefront() {
        try (Publisher publisher = Publisher.to(stack.bootstrapServers())) {
            publisher.createMissing(Topics.ALL);
            for (int product = 1; product <= STOREFRONT_PRODUCTS; product++) {
                byte[] event = FIRST_STOCK.formatted(product).getBytes(StandardCharsets.UTF_8);
                publisher.send(new Outgoing(Topics.STOCK, Integer.toString(product), event, false));
            }
            publisher.flush();
        }
    }

    private static String randomToken() {
        byte[] token = new byte[20];
        RANDOM.nextBytes(token);
        return HexFormat.of().formatHex(token);
    }
}
