package dev.once.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.once.internal.cause.CauseScope;
import dev.once.stack.Ports;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

class SendingTest {
    private static Service service;

    @BeforeAll
    static void start() {
        service = Service.builder()
                .set("once.destinations.erp.url", "http://127.0.0.1:" + Ports.free())
                .set("once.destinations.erp.secret", ScriptedPartner.SECRET)
                .start();
        service.deliveries.pause("erp", "a test reads the rows");
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void clear() {
        service.jdbc.update("delete from once.outbox");
    }

    @Test
    void aMessageExistsOnlyIfItsTransactionCommits() {
        service.transaction.executeWithoutResult(tx -> {
            send(1);
            tx.setRollbackOnly();
        });
        service.transaction.executeWithoutResult(tx -> send(2));
        assertThat(stored()).containsExactly("2");
    }

    @Test
    void itRefusesWithoutATransactionThatCanStillWrite() {
        TransactionTemplate readOnly = propagating(TransactionDefinition.PROPAGATION_REQUIRED);
        readOnly.setReadOnly(true);
        List<Runnable> wrong = List.of(
                () -> send(1),
                () -> readOnly.executeWithoutResult(tx -> send(2)),
                () -> service.transaction.executeWithoutResult(
                        outer -> propagating(TransactionDefinition.PROPAGATION_NOT_SUPPORTED)
                                .executeWithoutResult(tx -> send(3))),
                () -> service.transaction.executeWithoutResult(tx ->
                        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                            @Override
                            public void afterCommit() {
                                send(4);
                            }
                        })));
        wrong.forEach(each -> assertThatThrownBy(each::run).isInstanceOf(IllegalTransactionStateException.class));
        assertThat(stored()).isEmpty();
    }

    @Test
    void whatCannotBeSentIsRefusedByName() {
        assertThat(service.outbox.has("crm")).isFalse();
        assertThatThrownBy(() -> service.send("crm", "k", 1)).hasMessageContaining("once.destinations.crm");
        assertThatThrownBy(() -> service.send("erp", "k", "x".repeat(8 << 20))).hasMessageContaining("8 MiB");
    }

    @Test
    void aSavepointTakesItsOwnMessagesWithItAndANewTransactionKeepsItsOwn() {
        service.transaction.executeWithoutResult(outer -> {
            send(1);
            propagating(TransactionDefinition.PROPAGATION_NESTED).executeWithoutResult(nested -> {
                send(2);
                propagating(TransactionDefinition.PROPAGATION_REQUIRES_NEW).executeWithoutResult(own -> send(3));
                nested.setRollbackOnly();
            });
            propagating(TransactionDefinition.PROPAGATION_NESTED).executeWithoutResult(nested -> send(4));
            assertThat(SentMessages.queuedInThisTransaction()).hasSize(2);
        });
        assertThat(stored()).containsExactly("3", "1", "4");
    }

    @Test
    void aFirstSendFromAnotherBeforeCommitCallbackIsWritten() {
        service.transaction.executeWithoutResult(
                tx -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        send(1);
                    }
                }));
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void aManagerThatIsNotABeanWorksToo() {
        var own = new TransactionTemplate(new JdbcTransactionManager(service.jdbc.getDataSource()));
        own.executeWithoutResult(tx -> send(1));
        own.executeWithoutResult(tx -> {
            send(2);
            tx.setRollbackOnly();
        });
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void positionsFollowTheCommitAlsoForMoreThanMemoryHolds() {
        String large = "x".repeat(1 << 20);
        service.transaction.executeWithoutResult(tx -> {
            send(1);
            Object savepoint = tx.createSavepoint();
            for (int i = 0; i < 40; i++) {
                send(large);
            }
            tx.rollbackToSavepoint(savepoint);
            send(2);
            CompletableFuture.runAsync(() -> service.send("erp", "k", 0)).join();
        });
        assertThat(stored()).containsExactly("0", "1", "2");
    }

    @Test
    void anEarlyFlushWritesEachMessageOnceAndLosesNoneToASavepoint() {
        service.transaction.executeWithoutResult(tx -> {
            send(1);
            service.outbox.flush();
            assertThat(stored()).containsExactly("1");
            send(2);
            Object savepoint = tx.createSavepoint();
            send(3);
            service.outbox.flush();
            tx.rollbackToSavepoint(savepoint);
        });
        assertThat(stored()).containsExactly("1", "2");
    }

    @Test
    void aHandlersOwnTransactionSendsOnceHoweverOftenTheHandlerRuns() {
        UUID event = UUID.randomUUID();
        for (int run = 0; run < 2; run++) {
            CauseScope.within(new TestCause(event, false), () -> service.send("erp", "k", 1));
        }
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void anHttpRequestsTraceContextGoesAlongIfItIsValid() {
        for (String parent : List.of(TestCause.PARENT, "00-\r\nX-Other: 1")) {
            var request = (HttpServletRequest) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {HttpServletRequest.class},
                    (proxy, method, arguments) -> "traceparent".equals(arguments[0]) ? parent : null);
            RequestContextHolder.setRequestAttributes(new ServletRequestAttributes(request));
            try {
                service.send("erp", "k", 1);
            } finally {
                RequestContextHolder.resetRequestAttributes();
            }
        }
        assertThat(service.jdbc.queryForList("select trace_parent from once.outbox order by position", String.class))
                .containsExactly(TestCause.PARENT, null);
    }

    @Test
    void anyKeyCanBeStored() {
        assertThat(service.delivery(service.send("erp", "a\0b", "\0")).key()).isEqualTo("a\0b");
        assertThat(service.delivery(service.send("erp", "k".repeat(1 << 20), 1)).key())
                .startsWith("kkk");
    }

    @Test
    void anEventsMessagesHaveIdsThatLeadBackToIt() {
        UUID event = UUID.fromString("01234567-89ab-cdef-0123-456789abcdef");
        List<UUID> ids = service.transaction.execute(
                tx -> CauseScope.within(new TestCause(event, false), () -> List.of(send(1), send(2))));

        // Receivers keep these, so they can never change.
        assertThat(ids.toString())
                .isEqualTo("[01234567-89ab-8def-b270-a8320463d43e, 01234567-89ab-8def-b31b-5df9725c4b3f]");
        assertThat(MessageIds.derived("billing", event, "erp", "thing.done", 0)).isNotIn(ids);
        assertThat(service.deliveries.causedBy(event)).extracting(Delivery::id).isEqualTo(ids);
        assertThat(Deliveries.ledgerKeysBehind(ids.get(1))
                        .orElseThrow()
                        .lowest()
                        .getMostSignificantBits())
                .isEqualTo(event.getMostSignificantBits());
        assertThat(Deliveries.ledgerKeysBehind(service.send("erp", "k", 3))).isEmpty();
    }

    private static UUID send(Object data) {
        return service.outbox.send("erp", "thing.done", "k", data);
    }

    private static TransactionTemplate propagating(int behaviour) {
        var template = new TransactionTemplate(service.transaction.getTransactionManager());
        template.setPropagationBehavior(behaviour);
        return template;
    }

    private static List<String> stored() {
        return service.jdbc.queryForList("select left(data, 9) from once.message order by position", String.class);
    }
}
