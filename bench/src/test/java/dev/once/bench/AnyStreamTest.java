package dev.once.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.once.bench.drain.Feed;
import dev.once.cli.demo.SampleEvent;
import dev.once.cli.demo.ShopModel;
import dev.once.shop.consumer.ConsumerApplication;
import dev.once.shop.model.LikeAdded;
import dev.once.shop.model.LikeRemoved;
import dev.once.shop.model.OrderCancelled;
import dev.once.shop.model.OrderLine;
import dev.once.shop.model.OrderPaid;
import dev.once.shop.model.OrderPlaced;
import dev.once.shop.model.OrderRefunded;
import dev.once.shop.model.ShopEvent;
import dev.once.shop.model.StockReceived;
import dev.once.shop.model.Topics;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** The real consumer on real servers, against the one-at-a-time model. Ids are few, so that events collide. */
class AnyStreamTest {
    private static final String EMPTY_THE_SHOP = """
            delete from stock; delete from orders; delete from voucher; delete from product_like; delete from like_count;
            delete from once.parked_event
            """;

    private static ConfigurableApplicationContext application;
    private static JdbcTemplate jdbc;
    private static KafkaProducer<byte[], byte[]> producer;
    private static long published;

    /** A new event, and with {@code copyOf} a copy of an earlier one in its place. */
    record Step(ShopEvent data, int nano, Integer copyOf) {}

    @BeforeContainer
    static void start() {
        Stack stack = Stack.shared();
        Database database = stack.freshDatabase();
        // One partition, so that the stream alone decides who gets the last item.
        Topics.ALL.forEach(topic -> stack.createTopic(topic, 1));
        application = SpringApplication.run(
                ConsumerApplication.class,
                "--spring.main.web-application-type=none",
                "--spring.kafka.bootstrap-servers=" + stack.bootstrapServers(),
                "--spring.datasource.url=" + database.url(),
                "--spring.datasource.username=" + database.username(),
                "--spring.datasource.password=" + database.password());
        jdbc = application.getBean(JdbcTemplate.class);
        // It holds records back until the flush, so what is published together is read together.
        producer = Feed.producer(stack, 10_000);
    }

    @AfterContainer
    static void stop() {
        producer.close();
        application.close();
    }

    @Property(tries = 120, seed = "20270102")
    void anyStreamWithAnyDuplicatesAndCutsEndsAsTheModel(@ForAll("batches") List<List<Step>> batches)
            throws SQLException {
        jdbc.execute(EMPTY_THE_SHOP);
        ShopModel model = new ShopModel();
        List<SampleEvent> sent = new ArrayList<>();
        for (List<Step> steps : batches) {
            List<SampleEvent> batch =
                    steps.stream().map(step -> event(step, sent)).toList();
            // Two consumers share the stock, and only waiting between them puts their events in an order.
            publish(batch.stream().filter(AnyStreamTest::isStock).toList(), model);
            publish(batch.stream().filter(event -> !isStock(event)).toList(), model);
        }
        try (Connection connection = jdbc.getDataSource().getConnection()) {
            assertThat(model.differences(connection)).isEmpty();
        }
        assertThat(number("select count(*) from once.parked_event")).isEqualTo(model.parked());
    }

    @Provide
    Arbitrary<List<List<Step>>> batches() {
        Arbitrary<Long> few = Arbitraries.of(1L, 2L, 3L);
        Arbitrary<Long> amount = Arbitraries.of(1L, 2L, 3L, 6L);
        Arbitrary<String> order = Arbitraries.of("a", "b", "c", "d");
        Arbitrary<String> reference =
                Arbitraries.strings().withCharRange('p', 'z').ofLength(1);
        Arbitrary<List<OrderLine>> lines = Combinators.combine(few, few)
                .as((product, quantity) -> new OrderLine(product, quantity, 1))
                .list()
                .ofMinSize(1)
                .ofMaxSize(2);
        Arbitrary<ShopEvent> data = Arbitraries.frequencyOf(
                Tuple.of(3, Combinators.combine(few, amount).as(StockReceived::new)),
                Tuple.of(
                        2,
                        Combinators.combine(order, few, Arbitraries.of("x", "y"), lines)
                                .as(OrderPlaced::new)),
                Tuple.of(3, Combinators.combine(order, reference, amount).as(OrderPaid::new)),
                Tuple.of(2, Combinators.combine(order, reference, amount).as(OrderRefunded::new)),
                Tuple.of(1, order.map(OrderCancelled::new)),
                Tuple.of(2, Combinators.combine(few, few).as(LikeAdded::new)),
                Tuple.of(2, Combinators.combine(few, few).as(LikeRemoved::new)));
        return Combinators.combine(
                        data,
                        Arbitraries.of(0, 1, 2),
                        Arbitraries.integers().between(0, 99).injectNull(0.75))
                .as(Step::new)
                .list()
                .ofMaxSize(30)
                .list()
                .ofMaxSize(8);
    }

    private static SampleEvent event(Step step, List<SampleEvent> sent) {
        if (step.copyOf() != null && !sent.isEmpty()) {
            SampleEvent first = sent.get(step.copyOf() % sent.size());
            return new SampleEvent(first.id(), first.time(), first.data(), true);
        }
        Instant time = Instant.parse("2026-01-01T00:00:00Z").plusNanos(step.nano());
        sent.add(new SampleEvent(UUID.randomUUID().toString(), time, step.data(), false));
        return sent.get(sent.size() - 1);
    }

    private static boolean isStock(SampleEvent event) {
        return event.data() instanceof StockReceived;
    }

    private static void publish(List<SampleEvent> events, ShopModel model) {
        for (SampleEvent event : events) {
            model.apply(event);
            var unused = producer.send(Feed.Entry.of(event).to(event.type().topic()));
            published++;
        }
        producer.flush();
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofMinutes(1))
                .until(() -> number("select coalesce(sum(next_offset), 0) from once.checkpoint") == published);
    }

    private static long number(String query) {
        return jdbc.queryForObject(query, Long.class);
    }
}
