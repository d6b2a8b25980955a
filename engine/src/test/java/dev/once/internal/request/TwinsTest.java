package dev.once.internal.request;

import static dev.once.internal.request.Instance.AT_MOST;
import static dev.once.internal.request.Instance.SALE;
import static dev.once.internal.request.Instance.assertProblem;
import static dev.once.internal.request.Instance.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.once.Answers;
import dev.once.stack.Database;
import dev.once.stack.Stack;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.support.TransactionTemplate;

/** Requests with one key at the same time, on two instances. */
class TwinsTest {
    private static Instance patient;
    private static Instance hasty;
    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @BeforeAll
    static void start() {
        Database database = Stack.shared().freshDatabase();
        patient = new Instance(database, List.of(), "once.requests.patience=60s", "once.requests.max-waiting=500");
        hasty = new Instance(database, List.of(), "once.requests.patience=300ms", "once.requests.timeout=3s");
    }

    @AfterAll
    static void stop() {
        patient.close();
        hasty.close();
    }

    @BeforeEach
    void reset() {
        patient.reset();
    }

    @AfterEach
    void releaseTheFirst() {
        release.complete(null);
    }

    @Test
    void twinsWaitWithoutAConnectionAndGetTheFirstAnswer() {
        var first = patient.stall("k", release);
        int transactions = patient.transactions.get();
        var twins = IntStream.range(0, 30)
                .mapToObj(i -> patient.postAsync("/sales", "k", SALE))
                .toList();

        assertThat(patient.post("/sales", "another", SALE).statusCode()).isEqualTo(201);
        assertThat(patient.transactions).hasValue(transactions + 1);
        assertThat(twins).noneMatch(CompletableFuture::isDone);
        release.complete(null);
        twins.forEach(twin -> assertReplay(twin.join(), first.join()));
        assertThat(Till.runs).hasValue(2);
    }

    @Test
    void aTwinThatHasWaitedEnoughIsToldToRetry() {
        var first = patient.stall("k", release);

        var twin = hasty.post("/sales", "k", SALE);

        assertProblem(twin, 409, "still running");
        assertThat(twin.headers().firstValue("Retry-After")).hasValue("1");
        release.complete(null);
        var answer = first.join();
        assertReplay(hasty.post("/sales", "k", SALE), answer);
    }

    @Test
    void aTwinTakesOverFromARequestThatFails() {
        var first = patient.stall("k", release);
        var twin = patient.postAsync("/sales", "k", SALE);

        release.completeExceptionally(new IllegalStateException("The first one fails."));

        assertThat(first.join().statusCode()).isEqualTo(500);
        assertThat(twin.join().statusCode()).isEqualTo(201);
        assertThat(patient.count("entry")).isOne();
    }

    @Test
    void aFrozenInstanceLetsGoOfItsKeyAndCannotCommitLater() {
        var frozen = hasty.stall("k", release);

        assertThat(patient.post("/sales", "k", SALE).statusCode()).isEqualTo(201);
        release.complete(null);

        assertThat(frozen.join().statusCode()).isGreaterThanOrEqualTo(400);
        assertThat(Till.runs).hasValue(2);
        assertThat(patient.count("entry")).isOne();
    }

    @Test
    void aRequestGivesUpOnALockThatStaysTakenAndLeavesItsKeyFree() {
        patient.bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            patient.db.sql("lock table entry").update();

            assertThat(hasty.post("/sales", "k", SALE).statusCode()).isGreaterThanOrEqualTo(400);
            assertThat(patient.count("pg_locks where not granted")).isZero();
        });

        assertThat(patient.post("/sales", "k", SALE).statusCode()).isEqualTo(201);
    }

    @Test
    void twinsThatAreRefusedAllSeeOneRefusal() {
        List<String> refusals = IntStream.range(0, 40)
                .mapToObj(i -> (i % 2 == 0 ? patient : hasty).postAsync("/thrown?status=402", "k", ""))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .filter(response -> response.statusCode() != 409)
                .map(HttpResponse::body)
                .toList();

        assertThat(refusals).hasSizeGreaterThanOrEqualTo(20).containsOnly(refusals.get(0));
        assertThat(refusals.get(0)).contains("Refused on run");
    }

    @Test
    void theFirstRequestGetsAFinalAnswerThatComesSoon() {
        var first = patient.postAsync("/payments?id=p", "k", "");
        await().atMost(AT_MOST).until(() -> hasty.count("once.idempotency_key") == 1);

        hasty.bean(TransactionTemplate.class)
                .executeWithoutResult(transaction ->
                        hasty.bean(Answers.class).settle("payment", "p", ResponseEntity.ok(Map.of("paid", true))));

        assertThat(first.join().body()).isEqualTo("{\"paid\":true}");
        assertReplay(hasty.post("/payments?id=p", "k", ""), first.join());
    }
}
