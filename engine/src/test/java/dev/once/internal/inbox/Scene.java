package dev.once.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.stack.Database;
import dev.once.stack.FaultProxy;
import dev.once.stack.Stack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A test's own topic and database on the real stack. */
abstract class Scene extends SceneApplication {
    static final Stack STACK = Stack.shared();
    static final Admin ADMIN = Admin.create(Map.of("bootstrap.servers", STACK.bootstrapServers()));

    private static final AtomicInteger SCENES = new AtomicInteger();

    final String name = "scene" + SCENES.incrementAndGet() + "x"
            + UUID.randomUUID().toString().substring(0, 4);
    final Database database = STACK.freshDatabase();
    final JdbcTemplate sql =
            new JdbcTemplate(new DriverManagerDataSource(database.url(), database.username(), database.password()));
    final Map<String, Object> properties = new HashMap<>();
    Consumer<AnnotationConfigApplicationContext> moreBeans = context -> {};

    private final List<AutoCloseable> open = new CopyOnWriteArrayList<>();
    private KafkaProducer<byte[], byte[]> producer;
    Database route = database;
    private int partitions;

    Scene() {
        sql.execute("create table effect (n bigint generated always as identity, id text, key text, amount bigint)");
    }

    static ConditionFactory patiently() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(Long.getLong("once.patience", 90)))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }

    static <T> T join(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    static String credit(String id, Object amount) {
        return "{\"eventId\":\"" + id + "\",\"type\":\"credit\",\"amount\":" + amount + "}";
    }

    static List<String> ids(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    @AfterEach
    void closeAll() throws Exception {
        for (int i = open.size() - 1; i >= 0; i--) {
            open.get(i).close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        open.add(resource);
        return resource;
    }

    void topic(int count) {
        partitions = count;
        STACK.createTopic(name, count);
    }

    void set(String setting, Object value) {
        properties.put("once.consumers." + name + "." + setting, value);
    }

    /** Instances that start from now on reach the database through a new proxy. */
    FaultProxy proxy() {
        FaultProxy proxy = closing(FaultProxy.to(database));
        route = proxy.database();
        return proxy;
    }

    Instance start() {
        return start(booking((event, jdbc) -> {}));
    }

    Instance start(Handlers handlers) {
        return closing(new Instance(SceneApplication.start(name, settings(), handlers, moreBeans)));
    }

    Map<String, Object> settings() {
        Map<String, Object> all = new HashMap<>();
        all.put("spring.datasource.url", route.url());
        all.put("spring.datasource.username", route.username());
        all.put("spring.datasource.password", route.password());
        all.put("spring.datasource.hikari.minimum-idle", 1);
        all.put("spring.datasource.hikari.connection-timeout", 2_000);
        all.put("spring.datasource.hikari.validation-timeout", 500);
        all.put("spring.kafka.bootstrap-servers", STACK.bootstrapServers());
        all.putAll(properties);
        return all;
    }

    KafkaProducer<byte[], byte[]> newProducer(Map<String, Object> more) {
        Map<String, Object> config = new HashMap<>(more);
        config.put("bootstrap.servers", STACK.bootstrapServers());
        config.put("max.request.size", 10 << 20);
        config.put("metadata.max.age.ms", 200);
        return closing(new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    ProducerRecord<byte[], byte[]> record(Integer partition, String key, String value, String... headers) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(name, partition, bytes(key), bytes(value));
        for (int i = 0; i < headers.length; i += 2) {
            record.headers().add(headers[i], bytes(headers[i + 1]));
        }
        return record;
    }

    static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    void send(String key, String value, String... headers) {
        send(List.of(record(null, key, value, headers)));
    }

    /** Sends a credit of 1 for each id, spread over so many keys. */
    void sendCredits(List<String> ids, int keys) {
        send(IntStream.range(0, ids.size())
                .mapToObj(i -> record(null, "k" + i % keys, credit(ids.get(i), 1)))
                .toList());
    }

    synchronized void send(List<ProducerRecord<byte[], byte[]>> records) {
        if (partitions == 0) {
            topic(1);
        }
        if (producer == null) {
            producer = newProducer(Map.of());
        }
        var sent = records.stream().map(producer::send).toList();
        producer.flush();
        assertThat(sent)
                .allSatisfy(answer -> assertThat(answer.get().hasOffset()).isTrue());
    }

    /** Makes the next send use a producer that knows nothing of the topic's past. */
    void forgetProducer() {
        producer = null;
    }

    long end() {
        Map<TopicPartition, OffsetSpec> all = new HashMap<>();
        IntStream.range(0, partitions).forEach(p -> all.put(new TopicPartition(name, p), OffsetSpec.latest()));
        return join(ADMIN.listOffsets(all).all()).values().stream()
                .mapToLong(info -> info.offset())
                .sum();
    }

    long groupOffsets() {
        return join(ADMIN.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata()).values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    void setGroupOffset(long offset) {
        join(ADMIN.alterConsumerGroupOffsets(name, Map.of(new TopicPartition(name, 0), new OffsetAndMetadata(offset)))
                .all());
    }

    /** Waits until both the checkpoints and the group's offsets stand at the topic's end. */
    void drain() {
        long end = end();
        patiently().untilAsserted(() -> {
            assertThat(groupOffsets()).isEqualTo(end);
            assertThat(number("select coalesce(sum(next_offset), 0) from once.checkpoint"))
                    .isGreaterThanOrEqualTo(end);
        });
    }

    String databaseName() {
        return database.url().substring(database.url().lastIndexOf('/') + 1);
    }

    /** For statements about the scene's database, which cannot run inside it. */
    static JdbcTemplate server() {
        Database other = STACK.database("postgres");
        return new JdbcTemplate(new DriverManagerDataSource(other.url(), other.username(), other.password()));
    }

    long number(String query) {
        return sql.queryForObject(query, Long.class);
    }

    /** The ids that had an effect, in the order that they had it. */
    List<String> effects() {
        return sql.queryForList("select id from effect order by n", String.class);
    }

    void awaitEffects(List<String> ids) {
        List<String> expected = ids.stream().sorted().toList();
        patiently().until(() -> number("select count(*) from effect"), count -> count >= ids.size());
        assertThat(effects().stream().sorted().toList()).isEqualTo(expected);
    }

    /** For credits from {@link #sendCredits}, whose ids end in their number. */
    void assertKeysKeptTheirOrder() {
        assertThat(number("""
                select count(*) from (select substring(id from '[0-9]+$')::int as i,
                    lag(substring(id from '[0-9]+$')::int) over (partition by key, left(id, 1) order by n) as before
                from effect) e where before >= i""")).isZero();
    }

    /** Each parked record as {@code id:reason}, in order. */
    List<String> parked() {
        return new ArrayList<>(sql.queryForList(
                "select coalesce(event_id, '?') || ':' || reason from once.parked_event order by id", String.class));
    }

    String errorOf(String id) {
        return sql.queryForObject("select error from once.parked_event where event_id = ?", String.class, id);
    }
}
