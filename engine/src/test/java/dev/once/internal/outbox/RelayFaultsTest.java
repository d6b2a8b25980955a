package dev.once.internal.outbox;

import static dev.once.internal.outbox.DeliveryStatus.DELIVERED;
import static dev.once.internal.outbox.DeliveryStatus.HELD;
import static dev.once.internal.outbox.DeliveryStatus.UNKNOWN;
import static dev.once.internal.outbox.ScriptedPartner.answer;
import static dev.once.internal.outbox.Service.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.cause.CauseScope;
import dev.once.internal.cause.DatabaseRestored;
import dev.once.internal.cause.RestoreCheck;
import dev.once.internal.database.Trip;
import dev.once.stack.Database;
import dev.once.stack.JavaProcess;
import dev.once.stack.Stack;
import dev.once.stack.sandbox.Faults;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.Received;
import dev.once.stack.sandbox.SandboxPartner;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelayFaultsTest {
    private final Database database = Stack.shared().freshDatabase();

    @Test
    void anEarlierPositionThatCommitsLaterIsStillSentBeforeItsKeysNext() throws Exception {
        try (Partner erp = SandboxPartner.named("erp").start();
                Service service = Service.on(database).set(erp.settings()).start();
                Connection slow = database.connect();
                Statement statement = slow.createStatement()) {
            service.await(service.send("erp", "late", 0), DELIVERED);
            slow.setAutoCommit(false);
            statement.execute("""
                    insert into once.outbox (id, created_at, destination, source, type, key, key_hash, data, status)
                    select gen_random_uuid(), now(), destination, source, type, key, key_hash, '1', 'pending' from once.outbox
                    """);
            // Enough rounds, a renewal apart, for a floor that ignored the open transaction to have passed it.
            for (int i = 0; i < 2; i++) {
                service.await(service.send("erp", "other", 0), DELIVERED);
                long round = round(service);
                eventually(() -> assertThat(round(service)).isGreaterThan(round + 1));
            }
            slow.commit();

            service.await(service.send("erp", "late", 2), DELIVERED);
            assertThat(erp.received())
                    .filteredOn(received -> received.key().equals("late"))
                    .extracting(received -> received.data().asInt())
                    .containsExactly(0, 1, 2);
        }
    }

    @Test
    void twoRelaysKeepEachKeysOrderThroughFaultsAndAHandOver() {
        long seed = 20;
        Faults faults = Faults.seeded(seed).failing(0.05).losingAnswers(0.05).slow(0.1, Duration.ofMillis(10));
        try (Partner careful = SandboxPartner.named("careful")
                        .deduplicating(true)
                        .faults(faults)
                        .start();
                Partner careless =
                        SandboxPartner.named("careless").faults(faults).start()) {
            Service.Builder both = Service.on(database).set(careful.settings()).set(careless.settings());
            try (Service first = both.start();
                    Service second = both.start()) {
                second.sendNumbers("careful", 600, 60);
                second.sendNumbers("careless", 600, 60);
                eventually(() -> assertThat(careful.effects()).isGreaterThan(100));
                first.jdbc.queryForList("""
                        select pg_terminate_backend(pid) from pg_stat_activity
                        where datname = current_database() and pid <> pg_backend_pid()
                        """);
                eventually(() -> assertThat(careful.effects()).isGreaterThan(300));
                first.close();

                eventually(() -> {
                    decideAsAnOperatorWould(second, careless);
                    assertThat(second.status("careful").undelivered()
                                    + second.status("careless").undelivered())
                            .isZero();
                });
            }
            for (Partner partner : new Partner[] {careful, careless}) {
                assertThat(partner.faultsFired()).isPositive();
                assertThat(partner.effects())
                        .as("%s, seed %d", partner.name(), seed)
                        .isEqualTo(600);
                partner.received().stream()
                        .collect(Collectors.groupingBy(
                                Received::key,
                                Collectors.mapping(each -> each.data().asInt(), Collectors.toList())))
                        .forEach((key, numbers) ->
                                assertThat(numbers).as("seed %d", seed).isSorted());
            }
            assertThat(careful.repeats()).isPositive();
            assertThat(careless.repeats()).isZero();
        }
    }

    private static void decideAsAnOperatorWould(Service service, Partner partner) {
        for (Delivery unknown : service.deliveries.list(DeliveryFilter.of(partner.name(), UNKNOWN), null, 100)) {
            boolean has = partner.received().stream()
                    .anyMatch(each -> each.id().equals(unknown.id().toString()));
            service.deliveries.apply(
                    has ? DeliveryAction.MARK_DELIVERED : DeliveryAction.RESEND, Service.only(unknown.id()));
        }
    }

    @Test
    void aRelayKilledBetweenSendingAndRecordingRepeatsOnlyWhereThatIsSafe(@TempDir Path folder) throws Exception {
        CountDownLatch killed = new CountDownLatch(1);
        try (ScriptedPartner partner = new ScriptedPartner((request, exchange) -> {
            killed.await();
            answer(exchange, 200);
        })) {
            Service.Builder settings = Service.on(database)
                    .set(partner.settings("careful", true))
                    .set(partner.settings("careless", false))
                    .set("once.destinations.careful.timeout", "5m")
                    .set("once.destinations.careless.timeout", "5m");
            try (Service survivor = settings.start()) {
                Relay relay = survivor.context.getBean(Relay.class);
                relay.stop();
                UUID safe = survivor.send("careful", "k", 1);
                UUID unsafe = survivor.send("careless", "k", 1);
                UUID follower = survivor.send("careless", "k", 2);
                try (JavaProcess doomed = JavaProcess.mainClass(Service.class)
                        .quickStart()
                        .arguments(settings.arguments())
                        .start(folder.resolve("relay.log"))) {
                    doomed.await(() -> partner.requests.size() == 2);
                    relay.start();
                    doomed.kill();
                }
                killed.countDown();

                survivor.await(safe, DELIVERED);
                survivor.await(unsafe, UNKNOWN);
                survivor.await(follower, HELD);
                assertThat(partner.requestsFor(safe)).hasSize(2);
                assertThat(partner.requestsFor(unsafe)).hasSize(1);
            }
        }
    }

    @Test
    void afterARestoreNothingIsSentAgainToAReceiverThatDoesNotDeduplicate() {
        AtomicBoolean checked = new AtomicBoolean();
        try (Partner careful =
                        SandboxPartner.named("careful").deduplicating(true).start();
                Partner careless = SandboxPartner.named("careless").start();
                Service service = Service.on(database)
                        .set(careful.settings())
                        .set(careless.settings())
                        .bean(RestoreCheck.class, checked::get)
                        .start()) {
            UUID inTheBackup = service.send("careless", "a", 1);
            service.await(service.send("careful", "a", 1), DELIVERED);
            eventually(() -> assertThat(service.status("careless").trouble()).contains("restored"));

            service.transaction.executeWithoutResult(
                    tx -> service.context.publishEvent(new DatabaseRestored("orders")));
            checked.set(true);
            TestCause again = new TestCause(UUID.randomUUID(), true);
            UUID causedAgain = CauseScope.within(again, () -> service.send("careless", "b", 2));

            service.await(CauseScope.within(again, () -> service.send("careful", "b", 2)), DELIVERED);
            service.await(service.send("careless", "c", 3), DELIVERED);
            assertThat(service.delivery(inTheBackup).status()).isEqualTo(UNKNOWN);
            assertThat(service.delivery(causedAgain).status()).isEqualTo(UNKNOWN);
            assertThat(careless.requests()).isEqualTo(1);
        }
    }

    @Test
    void aRunningRelayNoticesThatItsDatabaseWentBack() {
        try (Partner erp = SandboxPartner.named("erp").start();
                Service service = Service.on(database).set(erp.settings()).start()) {
            UUID id = service.send("erp", "k", 1);
            service.await(id, DELIVERED);

            service.transaction.executeWithoutResult(tx -> service.jdbc.execute("""
                    update once.destination set round = -1;
                    update once.outbox set status = 'pending', status_at = null, attempts = 0
                    """));

            service.await(id, UNKNOWN);
            assertThat(erp.requests()).isEqualTo(1);
        }
    }

    @Test
    void aStandbyThatTakesTheLeaseAfterARestoreNoticesItToo() {
        try (Service service = Service.on(database).start()) {
            service.jdbc.update("insert into once.destination values ('erp', gen_random_uuid(), 'infinity', 50)");
            Lease standby = new Lease(service.jdbc, "erp");
            assertThat(standby.take(new Trip(service.jdbc), null)).isNull();

            service.jdbc.update("update once.destination set round = 7, lease_until = '-infinity'");

            assertThat(standby.take(new Trip(service.jdbc), null)).isEqualTo(new Lease.Turn(51, true, true, false));
        }
    }

    @Test
    void aBatchFromBeforeARestoreDoesNotEndTheMessageThatHasItsPositionNow() {
        try (Service service =
                Service.on(database).topic("out", "never-written").start()) {
            service.context.getBean(Relay.class).stop();
            TopicRows rows = new TopicRows(service.jdbc, (Route.Topic)
                    service.context.getBean(Routes.class).get("out"));
            service.sendNumbers("out", 2, 2);
            List<StoredMessage> batch = rows.next(0, 10);
            service.jdbc.update("update once.outbox set id = gen_random_uuid(), data = '9' where data = '1'");

            rows.sentById(batch);

            assertThat(service.jdbc.queryForList("select data from once.outbox", String.class))
                    .containsExactly("9");
        }
    }

    @Test
    void aRepairLeavesAloneWhatBecameUnknownWhileItRan() {
        try (Partner erp = SandboxPartner.named("erp")
                        .faults(Faults.NONE.losingAnswers(1))
                        .start();
                Service service = Service.on(database).set(erp.settings()).start()) {
            service.deliveries.pause("erp", "until the first message has failed");
            UUID head = service.send("erp", "k", 1);
            UUID follower = service.send("erp", "k", 2);
            service.jdbc.update("update once.outbox set status = 'failed', status_at = now() where id = ?", head);
            service.deliveries.resume("erp");
            service.await(follower, HELD);

            long marked = service.deliveries.apply(
                    DeliveryAction.MARK_DELIVERED,
                    DeliveryFilter.of("erp"),
                    done -> service.await(follower, UNKNOWN) != null);

            assertThat(marked).isEqualTo(1);
            assertThat(service.delivery(follower).status()).isEqualTo(UNKNOWN);
        }
    }

    private static long round(Service service) {
        return service.jdbc.queryForObject("select round from once.destination", Long.class);
    }
}
