package dev.once.internal.request;

import static dev.once.internal.request.Instance.AT_MOST;
import static dev.once.internal.request.Instance.SALE;
import static dev.once.internal.request.Instance.assertProblem;
import static dev.once.internal.request.Instance.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.once.Answers;
import dev.once.BulkInsert;
import dev.once.stack.Database;
import dev.once.stack.FaultProxy;
import dev.once.stack.Stack;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class RequestTest extends OutcomeContract {
    private static final String[] FORM = {"Content-Type", "application/x-www-form-urlencoded"};
    private static final String EXPIRE = "update once.idempotency_key set expired_at = now() - interval '40 days'";

    private final Database database = Stack.shared().freshDatabase();

    @Override
    Instance start() {
        return new Instance(database, List.of(), "once.requests.prune-interval=1h", "once.requests.patience=1s");
    }

    @Test
    void aKeyIsTheSameQuotedOrBareAndInAHeaderOrAField() {
        var first = app.post("/sales", "a \"b\\", SALE);

        assertReplay(app.post("/sales", "\"a \\\"b\\\\\"", SALE), first);
        assertReplay(app.post("/sales", null, "{\"amount\":1,\"idempotencyKey\":\"a \\\"b\\\\\"}"), first);
        assertThat(app.post("/sales", "A \"b\\", SALE).body()).isNotEqualTo(first.body());
        assertThat(app.post("/sales", "k".repeat(300), SALE).statusCode()).isEqualTo(201);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\"\"", "\"", "\"open", "\"a\"b", "\"a\\b\"", "\"a\\", "a\tb"})
    void anUnusableKeyIsRefused(String key) {
        assertProblem(app.post("/sales", key, SALE), 400, "Idempotency-Key");
        assertThat(Till.runs).hasValue(0);
    }

    @Test
    void aMissingOverlongOrAmbiguousKeyIsRefused() {
        assertProblem(app.post("/sales", null, SALE), 400, "needs an Idempotency-Key");
        assertProblem(app.post("/sales", "k".repeat(301), SALE), 400, "1 to 300");
        assertProblem(app.post("/sales", null, "{\"amount\":1,\"idempotencyKey\":\"\\u00e9\"}"), 400, "ASCII");
        assertProblem(app.post("/sales", null, "{\"amount\":1,\"idempotencyKey\":{}}"), 400, "must be a string");
        assertProblem(app.post("/sales?idempotencyKey=b", "a", SALE), 400, "two different");
    }

    @Test
    void spellingAndIgnoredFieldsDoNotMakeAnotherRequest() {
        var first = app.post("/sales?a=1&b=2", "k", "{\"amount\":10,\"sentAt\":1,\"client\":{\"id\":1,\"try\":1}}");

        String respelled = "{ \"client\": {\"try\": 2, \"id\": 1}, \"\\u0061mount\": 1e1 }";
        assertReplay(app.post("/sales?b=%32&sentAt=9&a=1", "k", respelled), first);
    }

    @Test
    void theSameKeyForAnotherRequestIs422() {
        app.post("/sales", "k", SALE);

        assertProblem(app.post("/sales", "k", "{\"amount\":2}"), 422, "another request");
        assertProblem(app.post("/sales?note=x", "k", SALE), 422, "another request");
        assertThat(app.count("entry")).isOne();
    }

    @Test
    void theSameKeyFromAnotherCallerOrOnAnotherPathIsAnotherRequest() {
        var first = app.post("/sales", "k", SALE);
        var bob = app.post("/sales", "k", SALE, "X-User", "bob");
        var elsewhere = app.post("/other-sales", "k", SALE);

        assertThat(List.of(first.body(), bob.body(), elsewhere.body())).doesNotHaveDuplicates();
        assertReplay(app.post("/sales", "k", SALE, "X-User", "bob"), bob);
        assertReplay(app.post("/s%61les", "k", SALE), first);
        assertThat(app.count("entry")).isEqualTo(3);
    }

    @Test
    void anInvalidRequestLeavesItsKeyFreeForTheCorrectedOne() {
        assertThat(app.post("/sales", "k", "{\"amount\":\"many\"}").statusCode())
                .isEqualTo(400);
        assertThat(app.post("/sales", "k", SALE).statusCode()).isEqualTo(201);
    }

    @Test
    void cookiesAndUnlistedHeadersAreNeitherStoredNorReplayed() {
        var first = app.post("/sales", "k", SALE);
        var again = app.post("/sales", "k", SALE).headers();

        assertThat(first.headers().map()).containsKeys("set-cookie", "x-token");
        assertThat(again.map().toString()).doesNotContain("secret");
        assertThat(again.allValues("X-Receipt")).containsExactly("one", "two");
        assertThat(again.allValues("X-Frame-Options")).containsExactly("DENY");
        assertThat(again.firstValue("Location").orElseThrow()).matches("/sales/\\d+");
        assertThat(app.count("once.idempotency_key k where k::text like '%secret%'"))
                .isZero();
    }

    @Test
    void aResubmittedFormIsRedirectedToTheSamePlace() {
        var first = app.post("/form", null, "amount=1&idempotencyKey=k&_csrf=a", FORM);
        var again = app.post("/form", null, "_csrf=b&idempotencyKey=k&amount=1", FORM);

        assertThat(first.statusCode()).isEqualTo(303);
        assertReplay(again, first);
        assertThat(again.headers().allValues("Location"))
                .hasSize(1)
                .isEqualTo(first.headers().allValues("Location"));
        assertProblem(app.post("/form", null, "amount=2&idempotencyKey=k", FORM), 422, "another request");
    }

    @Test
    void anUploadIsKnownByItsFilesAndNotByItsBoundary() {
        var first = upload("one", "\u00ff\0bytes");

        assertThat(first.body()).isEqualTo("\u00ff\0bytes");
        assertReplay(upload("two", "\u00ff\0bytes"), first);
        assertProblem(upload("one", "other"), 422, "another request");
    }

    private HttpResponse<String> upload(String boundary, String content) {
        String body = "--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n"
                + content + "\r\n--" + boundary + "--\r\n";
        return app.post("/upload", "k", body, "Content-Type", "multipart/form-data; boundary=" + boundary);
    }

    @Test
    void anEndpointMayAnswerARepeatWith409() {
        assertThat(app.post("/strict", "k", "").statusCode()).isEqualTo(200);
        assertProblem(app.post("/strict", "k", ""), 409, "received before");
        assertThat(app.count("entry")).isOne();
    }

    @Test
    void aBodyPastTheLimitIsRefused() {
        var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[1024 * 1024 + 1]));

        assertProblem(Instance.send(app.request("/strict").POST(chunked)).join(), 413, "larger than 1048576");
    }

    @Test
    void anExpiredKeyMakesANewRequestWhoseMessagesHaveNewIds() {
        var first = app.post("/payments?id=p", "k", "");
        settle("p", ResponseEntity.ok().build());
        app.db.sql(EXPIRE).update();

        var second = app.post("/payments?id=q", "k", "");

        assertThat(second.statusCode()).isEqualTo(202);
        assertThat(second.body()).isNotEqualTo(first.body());
        assertThat(app.db
                        .sql("select to_json(message_ids[1])::text from once.idempotency_key")
                        .query(String.class)
                        .list())
                .containsExactly(second.body());
        assertThat(app.count("entry")).isEqualTo(2);
    }

    @Test
    void aProcessingKeyOutlivesItsTimeAndGetsItsFinalAnswer() {
        var first = app.post("/payments?id=p", "k", "");
        app.db.sql(EXPIRE).update();

        assertThat(app.bean(KeyTable.class).prune(10)).isZero();
        assertThat(first.statusCode()).isEqualTo(202);
        assertReplay(app.post("/payments?id=p", "k", ""), first);
        settle("p", ResponseEntity.of(ProblemDetail.forStatus(402)).build());
        assertProblem(app.post("/payments?id=p", "k", ""), 402, "\"status\":402");
        assertThat(app.count("once.idempotency_key where status = 'FAILED' and resource_id = 'p'"))
                .isOne();
        assertThat(Till.runs).hasValue(1);
    }

    @Test
    void aSettlementThatRollsBackDoesNotCount() {
        app.post("/payments?id=p", "k", "");
        Answers answers = app.bean(Answers.class);
        ResponseEntity<?> paid = ResponseEntity.ok(Map.of("paid", true));

        app.bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            answers.settle("payment", "p", paid);
            transaction.setRollbackOnly();
        });

        assertThatThrownBy(() -> answers.settle("payment", "p", paid)).hasMessageContaining("transaction");
        assertThat(app.count("once.idempotency_key where status = 'PROCESSING'"))
                .isOne();
    }

    private void settle(String payment, ResponseEntity<?> answer) {
        app.bean(TransactionTemplate.class)
                .executeWithoutResult(transaction -> app.bean(Answers.class).settle("payment", payment, answer));
    }

    @Test
    void thePrunerRemovesEveryExpiredKeyAndNoOther() {
        app.post("/sales", "k", SALE);
        app.db.sql("""
            insert into once.idempotency_key
                (id, idempotency_key, expired_at, created_at, keep_for, request_hash, response_code, caller, method, path,
                 status, response_headers)
            select id, n, now(), created_at, keep_for, request_hash, response_code, caller, method, path, status, ''
            from once.idempotency_key, generate_series(1, 2500) n
            """).update();

        try (var pruner = new KeyPruner(app.bean(KeyTable.class), app.bean(Endpoints.class), AT_MOST.multipliedBy(2))) {
            pruner.start();
            await().atMost(AT_MOST).until(() -> app.count("once.idempotency_key") == 1);
        }
        assertThat(app.count("once.idempotency_key where idempotency_key = 'k'"))
                .isOne();
    }

    @Test
    void aRequestWhoseCommitIsNeverConfirmedIsAnsweredOnItsRetry() throws Exception {
        try (FaultProxy proxy = FaultProxy.to(database);
                Instance remote = new Instance(proxy.database(), List.of())) {
            proxy.set(FaultProxy.Trap.CUT_AT_COMMIT);
            // The trap waits for a transaction with a COPY.
            Till.afterWrite = () -> BulkInsert.into("entry", "amount")
                    .run(remote.bean(JdbcTemplate.class), List.of(2L), BulkInsert.Row::bigint);
            assertThat(remote.post("/sales", "k", SALE).statusCode()).isGreaterThanOrEqualTo(400);
            assertThat(proxy.trapsFired()).isOne();
        }

        assertThat(app.post("/sales", "k", SALE).headers().firstValue("Idempotent-Replayed"))
                .hasValue("true");
        assertThat(Till.runs).hasValue(1);
        assertThat(app.count("entry where amount = 1")).isOne();
    }

    @Test
    void theKeyAndTheCommitShareARoundTrip() {
        assertThat(app.bean(Committer.class).isLastListener()).isTrue();
    }

    @Test
    void outcomesAreCounted() {
        app.post("/sales", "k", SALE);
        app.post("/sales", "k", SALE);
        var duplicates = app.bean(MeterRegistry.class)
                .get("once.requests")
                .tag("outcome", "duplicate")
                .counter();
        double before = duplicates.count();

        app.post("/sales", "k", SALE);

        assertThat(duplicates.count()).isEqualTo(before + 1);
    }

    @Test
    void anIdempotentMethodDoesNotRunUnprotected() {
        assertThatThrownBy(() -> app.bean(Till.class).strict()).hasMessageContaining("handler of an HTTP request");
        assertThat(Till.runs).hasValue(0);
    }
}
