package dev.once.shop.producer;

import static dev.once.shop.producer.Shop.producer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.shop.producer.Client.Reply;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PointsTest {
    private static final String CHARGE = "/api/v1/points/charge";
    private static final String USE = "/api/v1/points/use";
    private static final String GRANTS = "/api/v1/points/grants";

    private final long user = Shop.newId();
    private final long other = Shop.newId();

    @Test
    void aChargeAnswersWithTheBalanceAndKeepsItsKeyThirtyDays() {
        String key = Client.newKey();

        assertThat(producer.post(CHARGE, key, points(user, 1000)).is(200).body())
                .isEqualTo("{\"status\":\"SUCCESS\",\"currentBalance\":1000,\"message\":\"충전이 완료되었습니다.\"}");
        assertThat(Shop.count(
                        Shop.producerDatabase,
                        "once.idempotency_key where idempotency_key = ? and expired_at > now() + '29 days'",
                        key))
                .isOne();
        producer.post(CHARGE, key, points(user, 2000)).isProblem(422, "another request");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        {'userId':1,'amount':0}                   ; amount must be a positive
        {'userId':1,'amount':-5}                  ; amount must be a positive
        {'userId':1,'amount':10.9}                ; amount must be a whole number
        {'userId':1,'amount':1e400}               ; amount does not fit
        {'userId':1,'amount':9223372036854775808} ; amount does not fit
        {'amount':1}                              ; userId is missing
        {'userId':1,'amount':1,'amount':2}        ; Duplicate
        [1]                                       ; one JSON object
        """)
    void anInvalidChargeNamesItsFaultAndLeavesTheKeyFree(String body, String fault) {
        String key = Client.newKey();

        producer.post(CHARGE, key, body).isProblem(400, fault);
        producer.post(CHARGE, key, "{'userId':'%d','amount':10.0}".formatted(user))
                .is(200);
        assertThat(balance(user)).isEqualTo(10);
    }

    @Test
    void aChargeThatLosesItsDatabaseConnectionIs503AndCanBeSentAgain() throws SQLException {
        String key = Client.newKey();
        try (Connection unused = ChargeTwinsTest.holdUpCharges()) {
            var first = producer.send("POST", CHARGE, key, points(user, 5));
            ChargeTwinsTest.awaitBlockedRequest();
            Shop.sql(Shop.producerDatabase)
                    .queryForList("select pg_terminate_backend(pid) from " + ChargeTwinsTest.BLOCKED);

            assertThat(first.join().isProblem(503, "database").header("Retry-After"))
                    .isEqualTo("1");
        }
        producer.post(CHARGE, key, points(user, 5)).is(200);
        assertThat(balance(user)).isEqualTo(5);
    }

    @Test
    void aBalanceIsExactAndCannotOverflow() {
        producer.post(CHARGE, points(user, Long.MAX_VALUE - 1)).is(200);

        producer.post(CHARGE, points(user, 2)).isProblem(409, "64 bits");
        producer.post(GRANTS, grants("full", points(other, 5), points(user, 2))).isProblem(409, "user " + user);
        producer.post(CHARGE, points(user, 1)).is(200);
        assertThat(balance(user)).isEqualTo(Long.MAX_VALUE);
        assertThat(balance(other)).isZero();
    }

    @Test
    void racingUsesNeverTakeABalanceBelowZero() {
        producer.post(CHARGE, points(user, 1000));

        List<Reply> uses = Client.atOnce(12, i -> producer.send("POST", USE, Client.newKey(), points(user, 300)));

        assertThat(uses)
                .extracting(Reply::status)
                .containsOnly(200, 409)
                .filteredOn(s -> s == 200)
                .hasSize(3);
        assertThat(balance(user)).isEqualTo(100);
    }

    @Test
    void aShortBalanceStaysTheAnswerOfItsKey() {
        String key = Client.newKey();
        Reply refused = producer.post(USE, key, points(user, 5)).isProblem(409, "less than 5");
        producer.post(CHARGE, points(user, 10));

        assertThat(producer.post(USE, key, points(user, 5)).body()).isEqualTo(refused.body());
        assertThat(producer.post(USE, points(user, 5)).text("currentBalance")).isEqualTo("5");
    }

    @Test
    void aBatchGrantsOnceUnderAnyKeyInAnyOrder() {
        List<Reply> runs = Client.atOnce(
                8,
                i -> producer.send(
                        "POST",
                        GRANTS,
                        Client.newKey(),
                        i % 2 == 0
                                ? grants("january", points(user, 10), points(other, 20))
                                : grants("january", points(other, 20), points(user, 10), points(user, 10))));

        assertThat(runs.stream()
                        .mapToInt(run -> run.is(200).json().get("granted").asInt())
                        .sum())
                .isEqualTo(2);
        assertThat(producer.post(GRANTS, grants("january", points(user, 10), points(Shop.newId(), 1)))
                        .body())
                .isEqualTo("{\"granted\":1,\"alreadyGranted\":1}");
        assertThat(List.of(balance(user), balance(other))).containsExactly(10L, 20L);
    }

    @Test
    void anotherAmountForAPairRefusesTheWholeBatch() {
        producer.post(GRANTS, grants("february", points(other, 10))).is(200);

        producer.post(GRANTS, grants("february", points(user, 5), points(other, 11)))
                .isProblem(409, "february already has 10 points for user " + other);
        producer.post(GRANTS, grants("march", points(user, 5), points(user, 6))).isProblem(409, "user " + user);
        assertThat(balance(user)).isZero();
    }

    @Test
    void theHistoryComesInPagesNewestFirst() {
        producer.post(CHARGE, points(user, 10));
        producer.post(USE, points(user, 3));
        producer.post(GRANTS, grants("april", points(user, 5)));

        Reply first = producer.get("/api/v1/points/%d?limit=2".formatted(user));
        Reply second = producer.get("/api/v1/points/%d?limit=2&before=%s".formatted(user, first.text("next")));

        assertThat(first.json().get("history").findValuesAsString("amount")).containsExactly("5", "-3");
        assertThat(second.json().get("history").findValuesAsString("kind")).containsExactly("CHARGE");
        assertThat(second.json().get("next").isNull()).isTrue();
        producer.get("/api/v1/points/1?limit=0").isProblem(400, "limit");
    }

    static String points(long user, long amount) {
        return "{'userId':%d,'amount':%d}".formatted(user, amount);
    }

    static long balance(long user) {
        return producer.get("/api/v1/points/" + user)
                .is(200)
                .json()
                .get("balance")
                .asLong();
    }

    private static String grants(String batch, String... grants) {
        return "{'batchId':'%s','grants':[%s]}".formatted(batch, String.join(",", grants));
    }
}
