package dev.once.internal.outbox;

import static dev.once.internal.outbox.DeliveryStatus.DELIVERED;
import static dev.once.internal.outbox.DeliveryStatus.DISCARDED;
import static dev.once.internal.outbox.DeliveryStatus.FAILED;
import static dev.once.internal.outbox.DeliveryStatus.HELD;
import static dev.once.internal.outbox.DeliveryStatus.PENDING;
import static dev.once.internal.outbox.DeliveryStatus.UNKNOWN;
import static dev.once.internal.outbox.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.cause.CauseScope;
import dev.once.internal.cause.DatabaseRestored;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxPartner;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

/** Messages that share a row behave as those that have their own. */
class BundleTest {
    private final Stack stack = Stack.shared();
    private final Database database = stack.freshDatabase();
    private final String topic = "out-" + UUID.randomUUID();

    @Test
    void theRelayAndOperatorsReadTheSameBeforeAndAfterUnpacking() {
        try (Service service = stopped()) {
            UUID event = UUID.randomUUID();
            List<UUID> ids = new ArrayList<>();
            service.transaction.executeWithoutResult(tx -> {
                for (int n = 0; n < 20; n++) {
                    ids.add(service.outbox.send("out", "plain.é", n % 2 == 0 ? null : "k\0" + n, Map.of("n", "한" + n)));
                }
                ids.add(CauseScope.within(
                        new TestCause(event, false), () -> service.outbox.send("out", "caused", "", 20)));
            });
            assertThat(rows(service)).isOne();
            List<StoredMessage> relayed = topicRows(service).next(0, 100);
            List<Delivery> listed = service.deliveries.list(DeliveryFilter.of("out"), null, 100);
            assertThat(relayed).extracting(StoredMessage::id).isEqualTo(ids);
            assertThat(service.deliveries.find(ids)).isEqualTo(listed);
            assertThat(service.deliveries.causedBy(event)).containsExactly(listed.get(20));
            assertThat(listed.get(20).traceParent()).isEqualTo(TestCause.PARENT);

            new Bundles(service.jdbc, "out").unpackAll();

            assertThat(rows(service)).isEqualTo(21);
            assertThat(topicRows(service).next(0, 100))
                    .usingRecursiveComparison()
                    .isEqualTo(relayed);
            assertThat(service.deliveries.find(ids)).isEqualTo(listed);
            assertThat(service.deliveries.causedBy(event)).containsExactly(listed.get(20));
        }
    }

    @Test
    void operatorsCountPageAndDiscardSingleMessagesOfABacklog() {
        try (Partner erp = SandboxPartner.named("erp").start();
                Service service = Service.on(database).set(erp.settings()).start()) {
            service.deliveries.pause("erp", "for a backlog");
            service.sendNumbers("erp", 2_100, 100);
            service.send("erp", "k0", 2_100);
            assertThat(rows(service)).isEqualTo(4);
            assertThat(service.status("erp").count(PENDING)).isEqualTo(2_101);
            assertThat(service.deliveries.count(DeliveryAction.DISCARD, DeliveryFilter.of("erp")))
                    .isEqualTo(2_101);

            List<Delivery> all = new ArrayList<>();
            for (List<Delivery> page = service.deliveries.list(DeliveryFilter.of("erp"), null, 700);
                    !page.isEmpty();
                    page = service.deliveries.list(
                            DeliveryFilter.of("erp"), all.get(all.size() - 1).cursor(), 700)) {
                all.addAll(page);
            }
            assertThat(all.stream().map(each -> Integer.valueOf(each.data())))
                    .isEqualTo(IntStream.rangeClosed(0, 2_100).boxed().toList());

            DeliveryFilter ofKey = new DeliveryFilter("erp", Set.of(), null, "k7", null, null, null, List.of());
            assertThat(service.deliveries.count(DeliveryAction.DISCARD, ofKey)).isEqualTo(21);
            assertThat(service.deliveries.apply(
                            DeliveryAction.DISCARD, Service.only(all.get(2_050).id())))
                    .isOne();
            assertThat(service.deliveries.apply(DeliveryAction.DISCARD, ofKey)).isEqualTo(21);
            assertThat(service.delivery(all.get(7).id()).status()).isEqualTo(DISCARDED);

            service.deliveries.resume("erp");
            service.awaitEmpty("erp");
            assertThat(erp.effects()).isEqualTo(2_079);
            assertThat(erp.received())
                    .filteredOn(received -> received.key().equals("k0"))
                    .extracting(received -> received.data().asInt())
                    .hasSize(22)
                    .isSorted();
        }
    }

    @Test
    void aDiscardThatReachesIntoManyBundlesGoesInShortSteps() {
        try (Service service = stopped()) {
            service.sendNumbers("out", 30 * 1024, 1024);
            List<Long> totals = new ArrayList<>();

            service.deliveries.apply(
                    DeliveryAction.DISCARD,
                    new DeliveryFilter("out", Set.of(), null, "k7", null, null, null, List.of()),
                    totals::add);

            assertThat(totals).containsExactly(19L, 30L);
            assertThat(service.status("out").count(PENDING)).isEqualTo(30 * 1023);
        }
    }

    @Test
    void smallBundlesAreDeliveredInOrderWhereverTheSequenceWasSet() {
        try (Partner erp = SandboxPartner.named("erp").start();
                Service service = Service.on(database).set(erp.settings()).start()) {
            service.deliveries.pause("erp", "for a backlog");
            service.jdbc.execute("select setval(pg_get_serial_sequence('once.outbox', 'position'), 5001)");
            for (int from = 0; from < 160; from += 16) {
                IntStream numbers = IntStream.range(from, from + 16);
                service.transaction.executeWithoutResult(
                        tx -> numbers.forEach(n -> service.outbox.send("erp", "t", "hot", n)));
            }
            assertThat(rows(service)).isEqualTo(10);

            service.deliveries.resume("erp");

            service.awaitEmpty("erp");
            assertThat(erp.received().stream().map(received -> received.data().asInt()))
                    .isEqualTo(IntStream.range(0, 160).boxed().toList());
        }
    }

    @Test
    void aLargeMessageKeepsItsPlaceAmongSmallOnes() {
        try (Service service = stopped()) {
            service.transaction.executeWithoutResult(tx -> {
                for (int n = 0; n < 100; n++) {
                    service.outbox.send("out", "t", "k", List.of(n, "x".repeat(n % 40 == 30 || n == 35 ? 3000 : 1)));
                }
            });

            assertThat(rows(service)).isEqualTo(10);
            assertThat(service.jdbc.queryForList(
                            "select (data::json ->> 0)::int from once.message order by position", Integer.class))
                    .isEqualTo(IntStream.range(0, 100).boxed().toList());
        }
    }

    @Test
    void aRefusalInsideABundleHoldsItsKeyInLaterBundlesToo() throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", stack.bootstrapServers()))) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "1500"))))
                    .all()
                    .get();
        }
        try (Service service = Service.on(database).topic("out", topic).start()) {
            UUID refused = service.transaction.execute(tx -> {
                service.sendNumbers("out", 20, 10);
                return service.outbox.send("out", "t", "k3", "x".repeat(1900));
            });
            service.await(refused, FAILED);

            service.sendNumbers("out", 50, 10);

            eventually(() -> {
                assertThat(service.status("out").count(HELD)).isEqualTo(5);
                assertThat(service.status("out").undelivered()).isEqualTo(6);
            });
            service.deliveries.apply(DeliveryAction.DISCARD, Service.only(refused));
            service.awaitEmpty("out");
            assertThat(TopicTest.read(topic))
                    .hasSize(70)
                    .filteredOn(record -> record.key().equals("k3"))
                    .extracting(TopicTest::data)
                    .containsExactly("3", "13", "3", "13", "23", "33", "43");
        }
    }

    @Test
    void aTopicsRateAndRetentionApplyToEachMessage() {
        stack.createTopic(topic, 1);
        try (Service service = Service.on(database)
                .topic("out", topic)
                .set("once.destinations.out.rate", "200")
                .set("once.destinations.out.retention", "1d")
                .start()) {
            service.sendNumbers("out", 60, 1);
            service.awaitEmpty("out");

            assertThat(TopicTest.read(topic).stream().map(each -> Integer.valueOf(TopicTest.data(each))))
                    .isEqualTo(IntStream.range(0, 60).boxed().toList());
            List<Delivery> kept = service.deliveries.list(DeliveryFilter.of("out", DELIVERED), null, 100);
            assertThat(kept).hasSize(60);
            // The bucket holds 11, and each round records its messages at one instant.
            assertThat(kept.stream().map(Delivery::statusAt).distinct()).hasSizeGreaterThanOrEqualTo(6);
        }
    }

    @Test
    void endingABatchSparesARowThatCommittedLateAndTakesOneThatWasUnpackedMeanwhile() throws Exception {
        try (Service service = stopped();
                Connection slow = database.connect();
                Statement statement = slow.createStatement()) {
            service.sendNumbers("out", 30, 3);
            slow.setAutoCommit(false);
            statement.execute("""
                    insert into once.outbox (id, created_at, destination, source, type, data, status)
                    values (gen_random_uuid(), now(), 'out', 'shop', 't', '"late"', 'pending')
                    """);
            service.sendNumbers("out", 1_100, 3);
            List<StoredMessage> batch = topicRows(service).next(0, 10_000);
            slow.commit();
            new Bundles(service.jdbc, "out").unpack(List.of(batch.get(1_129).position()));

            topicRows(service).sentAll(batch);

            assertThat(service.jdbc.queryForList("select data from once.message", String.class))
                    .containsExactly("\"late\"");
        }
    }

    @Test
    void aRestoreMakesBundledMessagesUnknown() {
        try (Partner erp = SandboxPartner.named("erp").start();
                Service service = Service.on(database).set(erp.settings()).start()) {
            service.deliveries.pause("erp", "for a backlog");
            service.sendNumbers("erp", 40, 40);

            // Stands for a bundle that commits while the others are being marked.
            service.jdbc.execute("""
                    create function latecomer() returns trigger language plpgsql as $$ begin
                        insert into once.outbox (id, created_at, destination, source, type, data, status, bundle_size)
                        values ('00000000-0000-0000-0000-000000000001', now(), 'erp', 'shop', '', '', 'pending', 16)
                        on conflict do nothing;
                        return null;
                    end $$;
                    create trigger latecomer after update on once.outbox execute function latecomer()
                    """);

            service.transaction.executeWithoutResult(
                    tx -> service.context.publishEvent(new DatabaseRestored("orders")));

            assertThat(service.status("erp").count(UNKNOWN)).isEqualTo(40);
            assertThat(service.status("erp").count(PENDING)).isEqualTo(16);
        }
    }

    @Test
    void aMessageThatStillHasItsRowIsNotDeliveredAgainWhetherBundledOrNot() {
        try (Partner erp = SandboxPartner.named("erp").start();
                Service service = Service.on(database).set(erp.settings()).start()) {
            UUID event = UUID.randomUUID();
            for (int count : new int[] {20, 3, 25}) {
                service.transaction.executeWithoutResult(tx -> CauseScope.within(new TestCause(event, false), () -> {
                    service.sendNumbers("erp", count, 5);
                    return true;
                }));
                service.awaitEmpty("erp");
            }

            assertThat(erp.requests()).isEqualTo(25);
        }
    }

    private Service stopped() {
        Service service = Service.on(database).topic("out", "never-written").start();
        service.context.getBean(Relay.class).stop();
        return service;
    }

    private static TopicRows topicRows(Service service) {
        return new TopicRows(service.jdbc, (Route.Topic)
                service.context.getBean(Routes.class).get("out"));
    }

    private static long rows(Service service) {
        return service.jdbc.queryForObject("select count(*) from once.outbox", Long.class);
    }
}
