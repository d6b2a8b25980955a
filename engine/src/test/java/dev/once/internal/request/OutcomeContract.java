package dev.once.internal.request;

import static dev.once.internal.request.Instance.SALE;
import static dev.once.internal.request.Instance.assertProblem;
import static dev.once.internal.request.Instance.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.Outbox;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What commits and what is stored for each way that a controller can end. It holds under any transaction manager. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OutcomeContract {
    Instance app;

    abstract Instance start();

    @BeforeAll
    void startApplication() {
        app = start();
    }

    @AfterAll
    void stopApplication() {
        app.close();
    }

    @BeforeEach
    void reset() {
        app.reset();
    }

    @Test
    void aRetryGetsTheFirstAnswerAndWritesNothing() {
        var first = app.post("/sales", "k", SALE);

        assertThat(first.statusCode()).isEqualTo(201);
        assertReplay(app.post("/sales", "k", SALE), first);
        assertThat(app.count("entry")).isOne();
        assertThat(Till.runs).hasValue(1);
        assertThat(Till.afterCommits).hasValue(1);
        assertThat(app.count("""
            once.idempotency_key where idempotency_key = 'k' and status = 'SUCCEEDED' and response_code = 201
            and response_body like '{"id":%' and expired_at between now() + '29 days' and now() + '31 days'
            """)).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/sales?status=402", "/sales?status=422", "/thrown?status=404", "/thrown?status=409"})
    void aRefusalIsStoredWithoutItsWrites(String path) {
        long messages = app.count("once.outbox");
        var first = app.post(path, "k", SALE);

        assertThat(path).endsWith("=" + first.statusCode());
        assertReplay(app.post(path, "k", SALE), first);
        assertThat(Till.runs).hasValue(1);
        assertThat(Till.afterCommits).hasValue(0);
        assertThat(app.count("entry")).isZero();
        assertThat(app.count("once.outbox")).isEqualTo(messages);
        assertThat(app.count("once.idempotency_key where status = 'FAILED' and message_ids is null"))
                .isOne();
    }

    @Test
    void aRefusalWithNoBodyOfItsOwnIsAProblem() {
        assertProblem(app.post("/thrown?status=409", "k", ""), 409, "Refused on run 1");
    }

    @ParameterizedTest
    @CsvSource({
        "/sales?status=400, 400",
        "/sales?status=503, 503",
        "/thrown?status=403, 403",
        "/thrown?status=429, 429",
        "/thrown?status=500, 500",
        "/later, 409",
        "/lost-race, 409",
        "/swallowed, 500",
        "/hidden-async, 500"
    })
    void anythingElseLeavesNothingAndTheKeyFree(String path, int status) {
        assertThat(app.post(path, "k", SALE).statusCode()).isEqualTo(status);
        assertThat(app.post(path, "k", SALE).statusCode()).isEqualTo(status);

        assertThat(Till.runs).hasValue(2);
        assertThat(app.count("entry")).isZero();
        assertThat(app.count("once.idempotency_key")).isZero();
    }

    @Test
    void aRefusalByAConstraintIsStoredAlthoughItsTransactionIsAborted() {
        var first = app.post("/sales", "k", "{\"amount\":7}");

        assertProblem(first, 409, "DataIntegrityViolationException");
        assertReplay(app.post("/sales", "k", "{\"amount\":7}"), first);
    }

    @Test
    void anAnswerThatCannotBeWrittenCommitsNothing() {
        assertThat(app.post("/sales", "k", SALE, "Accept", "image/png").statusCode())
                .isEqualTo(406);

        assertThat(Till.runs).hasValue(1);
        assertThat(app.count("entry")).isZero();
        assertThat(app.post("/sales", "k", SALE).statusCode()).isEqualTo(201);
    }

    @Test
    void noPartOfAnAnswerReachesTheClientBeforeTheCommit() {
        var failed = app.post("/flushed?amount=13", "k", "");

        assertProblem(failed, 409, "DataIntegrityViolationException");
        assertThat(failed.headers().map()).doesNotContainKey("location").containsKey("x-frame-options");
        assertThat(app.count("once.idempotency_key")).isZero();
        var first = app.post("/flushed?amount=1", "k", "");
        assertThat(first.statusCode()).isEqualTo(302);
        assertThat(first.body()).hasSize(100_000);
        assertReplay(app.post("/flushed?amount=1", "k", ""), first);
    }

    @Test
    void whatIsWrittenJustBeforeTheCommitIsPartOfIt() {
        Till.afterWrite =
                () -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        app.db
                                .sql("insert into entry (amount) values (?)")
                                .param(Till.runs.get() == 1 ? 7 : 2)
                                .update();
                        app.bean(Outbox.class).send("partner", "sale.late", null, Map.of());
                    }
                });

        assertThat(app.post("/sales", "k", SALE).statusCode()).isEqualTo(409);
        assertThat(app.count("entry") + app.count("once.idempotency_key")).isZero();
        assertThat(app.post("/sales", "k", SALE).statusCode()).isEqualTo(201);
        assertThat(app.count("entry e, once.idempotency_key k where e.xmin = k.xmin"))
                .isEqualTo(2);
        assertThat(app.count("once.outbox where type = 'sale.late'")).isOne();
    }

    @Test
    void aReplayComesOnlyAfterMethodSecurity() {
        var first = app.post("/guarded", "k", "");

        assertThat(first.statusCode()).isEqualTo(200);
        assertProblem(app.post("/guarded", "k", "", "X-Role", "dismissed"), 403, "Forbidden");
        assertReplay(app.post("/guarded", "k", ""), first);
        assertThat(app.count("entry")).isOne();
    }
}
