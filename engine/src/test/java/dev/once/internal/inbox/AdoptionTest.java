package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.once.Ledger;
import dev.once.internal.batch.Tally;
import dev.once.internal.ledger.LedgerKey;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionTemplate;

/** What a team meets when it adds the library to a service of its own. */
class AdoptionTest extends Scene {

    @Scenario
    void ledgerOnceRunsAnEffectOnceAmongManyCallers() {
        Instance instance = start();
        Ledger ledger = instance.context().getBean(Ledger.class);
        JdbcTemplate jdbc = new JdbcTemplate(instance.context().getBean(DataSource.class));

        long ran = IntStream.range(0, 40)
                .parallel()
                .filter(i -> ledger.once(
                        "settlement", "day-1", () -> jdbc.update("insert into effect (id) values ('day-1')")))
                .count();
        assertThat(ran).isOne();
        assertThat(effects()).containsExactly("day-1");
        assertThat(ledger.once("another-job", "day-1", () -> {})).isTrue();
        assertThatThrownBy(() -> ledger.once("settlement", "nul\0", () -> {})).hasMessageContaining("NUL");
    }

    @Scenario
    void aClaimNeverCommitsWithoutItsEffectEvenIfTheCallerSwallowsTheFailure() {
        Instance instance = start();
        Ledger ledger = instance.context().getBean(Ledger.class);
        TransactionTemplate callers =
                new TransactionTemplate(instance.context().getBean(PlatformTransactionManager.class));

        assertThatThrownBy(() ->
                        callers.executeWithoutResult(status -> assertThatThrownBy(() -> ledger.once("job", "1", () -> {
                            throw new IllegalStateException();
                        }))))
                .isInstanceOf(UnexpectedRollbackException.class);
        assertThat(ledger.once("job", "1", () -> {})).isTrue();
    }

    @Scenario
    void importedIdsAndThoseOfLedgerOnceMatchAnyContent() {
        Instance instance = start();
        assertThat(number("select once.import_ids('" + name + "', '', array['a', 'b', 'a'])"))
                .isEqualTo(2);
        instance.context().getBean(Ledger.class).once(name, "c", () -> {});
        sendCredits(List.of("a", "b", "c", "d"), 1);
        drain();

        assertThat(instance.tally()).isEqualTo(new Tally(1, 3, 0, 0));
    }

    @Scenario
    void sqlAndJavaGiveTheSameLedgerKeys() {
        start();
        List<String> ids = List.of(
                "e-1",
                "\uC8FC\uBB38 \uD83D\uDE00",
                "0190b7a2-5c3e-7d41-8a6f-0123456789ab",
                "0190B7A2-5C3E-7",
                "0190b7a2-5c3e-4d41-8a6f-0123456789ab",
                "0190b7g2-5c3e-7d41-8a6f-0123456789ab",
                "01J2VT4Q1Y8Z3M5N7P9R0S2T4V",
                "01j2vt4q1y8z3m5n7p9r0s2t4v",
                "7ZZZZZZZZZZZZZZZZZZZZZZZZZ",
                "8ZZZZZZZZZZZZZZZZZZZZZZZZZ",
                "01J2VT4Q1Y8Z3M5N7P9R0S2T4V\n");
        for (String id : ids) {
            assertThat(sql.queryForObject("select once.ledger_key('orders', '/shop', ?)", UUID.class, id))
                    .as(id)
                    .isEqualTo(LedgerKey.of("orders", "/shop", id));
        }
    }

    @Scenario
    void aWrongSettingFailsAtStartAndNamesItself() {
        Map.of(
                        name + ".retension",
                        "30d",
                        name + ".start",
                        "sometime",
                        name + ".envelope.id",
                        "meta.id",
                        name + ".batch-size",
                        "0",
                        "nobody.group",
                        "g")
                .forEach((setting, value) -> {
                    properties.clear();
                    properties.put("once.consumers." + setting, value);
                    assertThatThrownBy(this::start)
                            .hasStackTraceContaining(setting.substring(setting.indexOf('.') + 1));
                });
    }

    @Scenario
    void settingsComeFromEnvironmentVariablesToo() {
        String prefix = "ONCE_CONSUMERS_" + name.toUpperCase(Locale.ROOT);
        Map<String, Object> variables = Map.of(
                prefix + "_IGNORE_TYPES",
                "debit,audit",
                prefix + "_ENVELOPE_ID",
                "/shop,/receipt",
                prefix + "_DEFAULTTYPE",
                "credit");
        moreBeans = context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("scene-systemEnvironment", variables));
        send("k", "{\"shop\":\"north\",\"receipt\":7,\"amount\":1}");
        send("k", "{\"type\":\"audit\"}");
        Instance instance = start();
        drain();

        assertThat(effects()).containsExactly("north:7");
        assertThat(instance.tally().ignored()).isOne();
    }

    @Scenario
    void avroRecordsReachTheirHandlerAsAvroAndTheirCopiesAreAbsorbed() throws IOException {
        Schema schema = SchemaBuilder.record("Credit")
                .fields()
                .requiredString("eventId")
                .requiredLong("amount")
                .endRecord();
        BinaryMessageEncoder<GenericRecord> encoder = new BinaryMessageEncoder<>(GenericData.get(), schema);
        BinaryMessageDecoder<GenericRecord> decoder = new BinaryMessageDecoder<>(GenericData.get(), schema);
        Deserializer<GenericRecord> avro = (topic, bytes) -> {
            try {
                return decoder.decode(bytes);
            } catch (IOException e) {
                throw new SerializationException(e);
            }
        };
        for (long amount : new long[] {5, 5, 6}) {
            GenericRecord credit = new GenericRecordBuilder(schema)
                    .set("eventId", "a")
                    .set("amount", amount)
                    .build();
            send(List.of(new ProducerRecord<>(name, encoder.encode(credit).array())));
        }
        send("k", "not Avro");
        set("default-type", "credit");
        start((consumer, jdbc) -> consumer.deserializer(avro, GenericRecord::toString)
                .on(
                        "credit",
                        GenericRecord.class,
                        event -> jdbc.update(
                                "insert into effect (id, amount) values (?, ?)",
                                event.id(),
                                event.data().get("amount"))));
        drain();

        assertThat(sql.queryForList("select id || amount from effect", String.class))
                .containsExactly("a5");
        assertThat(parked()).containsExactly("a:conflict", "?:malformed");
    }

    @Scenario
    void withMigrationOffTheSchemaIsLeftToTheAdministrator() throws IOException {
        properties.put("once.migrate", false);
        start().close();

        assertThat(number("select count(*) from pg_namespace where nspname = 'once'"))
                .isZero();

        sql.execute("create schema once");
        Resource[] shipped = new PathMatchingResourcePatternResolver().getResources("classpath:once/migration/V*.sql");
        Arrays.sort(shipped, Comparator.comparing(Resource::getFilename));
        for (Resource script : shipped) {
            sql.execute(script.getContentAsString(StandardCharsets.UTF_8));
        }
        send("k", credit("a", 1));
        start();
        awaitEffects(List.of("a"));
    }

    @Scenario
    void metricsCountOutcomesLagAndWhatIsParked() {
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        moreBeans = context -> context.registerBean(SimpleMeterRegistry.class, () -> meters);
        sendCredits(List.of("a", "a", "a"), 1);
        send("k", null);
        send("j", "not JSON");
        start();
        drain();

        Map.of("applied", 1, "duplicate", 2, "ignored", 1, "parked", 1)
                .forEach((outcome, count) -> assertThat(meters.get("once.records")
                                .tags("consumer", name, "outcome", outcome)
                                .functionCounter()
                                .count())
                        .isEqualTo((double) count));
        assertThat(meters.get("once.batch.size").summary().totalAmount()).isEqualTo(5);
        assertThat(meters.get("once.batch.time").timer().count()).isPositive();
        patiently().untilAsserted(() -> {
            assertThat(meters.get("once.parked").gauge().value()).isOne();
            assertThat(meters.get("once.parked.oldest.seconds").gauge().value()).isPositive();
            assertThat(meters.get("once.lag").gauge().value()).isZero();
            assertThat(meters.get("once.consumer.up").gauge().value()).isOne();
        });
    }
}
