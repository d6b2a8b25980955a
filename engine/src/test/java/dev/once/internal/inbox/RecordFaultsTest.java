package dev.once.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.once.internal.batch.Tally;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.position.Trouble;
import java.net.ConnectException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;

class RecordFaultsTest extends Scene {

    @Scenario
    void aCopyInTheSameBatchALaterOneOrAnotherPartitionHasNoEffect() {
        topic(2);
        send(List.of(record(0, "k", credit("a", 5)), record(0, "k", credit("a", 5)), record(1, "k", credit("a", 5))));
        Instance instance = start();
        drain();
        send("k", credit("a", 5));
        drain();

        assertThat(effects()).containsExactly("a");
        assertThat(instance.tally()).isEqualTo(new Tally(1, 3, 0, 0));
        assertThat(number("select count(*) from once.processed_event")).isOne();
    }

    @Scenario
    void twoInstancesThatGetTheSameEventsAtOnceApplyEachOnce() {
        topic(2);
        Instance first = start().awaitHealthy();
        Instance second = start().awaitHealthy();
        first.awaitHealthy();
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (String id : ids("e", 3_000)) {
            records.add(record(0, null, credit(id, 1)));
            records.add(record(1, null, credit(id, 1)));
        }
        send(records);
        drain();

        awaitEffects(ids("e", 3_000));
        assertThat(first.tally().records()).isPositive();
        assertThat(second.tally().records()).isPositive();
        assertThat(parked()).isEmpty();
    }

    @Scenario
    void anOldCopyInALargeBatchOfNewEventsHasNoEffect() {
        sendCredits(List.of("old"), 1);
        try (Instance unused = start()) {
            drain();
        }
        // A new instance has not met "old", and by now looks up only the keys that it has met.
        List<String> ids = new ArrayList<>(ids("e", 30_000));
        ids.add(25_000, "old");
        sendCredits(ids, 10);
        Instance instance = start((consumer, jdbc) -> consumer.on("credit", Credit.class, event -> {}));
        drain();

        assertThat(instance.tally()).isEqualTo(new Tally(30_000, 1, 0, 0));
        instance.close();
        patiently()
                .until(() ->
                        number("select xact_rollback from pg_stat_database where datname = current_database()") > 0);
    }

    @Scenario
    void whatFollowsABatchOfCopiesIsStillReadWhole() {
        send("k", credit("a", 5));
        Instance instance = start();
        drain();
        for (String next :
                List.of(credit("b", 7), credit("a", 6), credit("c", 1).replace(":1", ":1.5"))) {
            send("k", credit("a", 5));
            drain();
            send("k", next);
            drain();
        }

        assertThat(number("select sum(amount) from effect")).isEqualTo(12);
        assertThat(parked()).containsExactly("a:conflict", "c:malformed");
        assertThat(errorOf("c")).contains("amount");
        assertThat(instance.tally()).isEqualTo(new Tally(2, 3, 0, 2));
    }

    @Scenario
    void anotherSpellingOrFormOfAnEventIsADuplicate() {
        send("k", credit("a", 70));
        send(
                "k",
                "{ \"amount\": 7e1, \"occurredAt\": \"2031-05-06T07:08:09Z\", \"type\": \"credit\", \"eventId\": \"\\u0061\" }");
        send("k", "{\"amount\":70}", "id", "a", "eventType", "credit");
        send("k", credit("a", 70), "id", "a new one on each retry");
        send("k", "{\"amount\":3}", "ce_id", "b", "ce_source", "/till/1", "ce_type", "credit");
        send(
                "k",
                "{\"specversion\":\"1.0\",\"id\":\"b\",\"source\":\"/till/1\",\"type\":\"credit\",\"data\":{\"amount\":3}}");
        Instance instance = start();
        drain();

        assertThat(effects()).containsExactly("a", "b");
        assertThat(instance.tally()).isEqualTo(new Tally(2, 4, 0, 0));
    }

    @Scenario
    void theSameIdWithOtherDataIsAConflictThatHoldsNothing() {
        send("k", credit("a", 5));
        send("k", credit("a", 6));
        start();
        drain();
        send("k", credit("a", 7));
        send("k", credit("b", 1));
        drain();

        assertThat(number("select sum(amount) from effect")).isEqualTo(6);
        assertThat(parked()).containsExactly("a:conflict", "a:conflict");
    }

    @Scenario
    void idsThatDifferInSourceCaseOrTheirLastCharacterAreTwoEvents() {
        String long1 = "\uD55C".repeat(1_023) + "1";
        String long2 = "\uD55C".repeat(1_023) + "2";
        List.of("a", "A", long1, long2).forEach(id -> send("k", credit(id, 1)));
        send("k", "{\"amount\":1}", "ce_id", "a", "ce_source", "/east", "ce_type", "credit");
        send("k", "{\"amount\":1}", "ce_id", "a", "ce_source", "/west", "ce_type", "credit");
        start();
        drain();

        assertThat(effects()).containsExactly("a", "A", long1, long2, "a", "a");
        assertThat(number("select count(*) from once.find_event('a')")).isEqualTo(3);
    }

    @Scenario
    void aBadAmountIsParkedByNameAndALargeOneStaysExact() {
        send("1", credit("fraction", "2.5"));
        send("2", credit("exact", "9007199254740995"));
        start();
        drain();

        assertThat(parked()).containsExactly("fraction:malformed");
        assertThat(errorOf("fraction")).isEqualTo("amount: must be a whole number");
        assertThat(number("select amount from effect")).isEqualTo(9_007_199_254_740_995L);
        assertThat(number("select count(*) from once.processed_event")).isOne();
    }

    @Scenario
    void parkingNeverFailsOnWhatItParks() {
        byte[] noText = {0, (byte) 0xc3, 0x28, (byte) 0xff};
        ProducerRecord<byte[], byte[]> binary = new ProducerRecord<>(name, noText, noText);
        binary.headers().add("nul\0name", noText).add("nothing", null);
        ProducerRecord<byte[], byte[]> badId = record(null, "4", "{\"amount\":1}", "ce_type", "credit");
        badId.headers().add("ce_id", noText);
        send(List.of(binary, badId));
        send("1", credit("x\\u0000y", 1));
        send("2", credit("x\\ud800", 1));
        send("3", credit("x\\ud801", 1));
        send("nul\0key", credit("throws", 1));
        send("5", "{\"eventId\":\"t\",\"type\":\"cre\\u0000dit\"}");
        start(booking((event, jdbc) -> {
            throw new IllegalStateException("bad \0 and \ud800");
        }));
        drain();

        assertThat(parked())
                .containsExactly(
                        "?:malformed",
                        "?:malformed",
                        "?:malformed",
                        "?:malformed",
                        "?:malformed",
                        "throws:failed",
                        "t:malformed");
        assertThat(errorOf("throws")).contains("bad \\u0000 and \\ud800");
        assertThat(sql.queryForObject("select record_value from once.parked_event order by id limit 1", byte[].class))
                .isEqualTo(noText);
    }

    @Scenario
    void aTombstoneIsIgnoredAndOtherNullsAreJudgedOnTheirMerits() {
        String hugeKey = "k".repeat(1 << 20);
        send("k", null);
        send(null, credit("no-key", 1));
        send("k", credit("null-header", 1), "id", null, "traceparent", null);
        send(hugeKey, credit("huge-key", 1));
        send(hugeKey, credit("huge-bad", "null"));
        send(hugeKey, credit("huge-held", 1));
        send(hugeKey + "2", credit("other-huge-key", 1));
        send("e", null, "ce_id", "no-data", "ce_type", "credit");
        Instance instance = start();
        drain();

        assertThat(effects()).containsExactly("no-key", "null-header", "huge-key", "other-huge-key");
        assertThat(parked()).containsExactly("huge-bad:malformed", "huge-held:held", "no-data:malformed");
        assertThat(instance.tally().ignored()).isOne();
    }

    @Scenario
    void aRecordOfTheLargestSizeIsParkedWholeAndCanBeRedriven() {
        String start = "{\"eventId\":\"large\",\"type\":\"credit\",\"amount\":1,\"note\":\"";
        String largest = start + "x".repeat(RecordReader.MAX_BYTES - start.length() - 2) + "\"}";
        send("1", largest);
        send("2", largest + " ");
        AtomicBoolean broken = new AtomicBoolean(true);
        Instance instance = start(booking((event, jdbc) -> assertNotBroken(broken)));
        drain();

        assertThat(parked()).containsExactly("large:failed", "large:malformed");
        assertThat(number("select sum(length(record_value)) from once.parked_event"))
                .isEqualTo(2L * RecordReader.MAX_BYTES + 1);
        broken.set(false);
        assertThat(instance.redriveAll()).isEqualTo(new Tally(1, 0, 0, 1));
    }

    @Scenario
    void recordsThatUnpackToMoreThanOnePollMayHoldAllArrive() {
        topic(1);
        var compressing = newProducer(Map.of("compression.type", "zstd", "batch.size", 8 << 20, "linger.ms", 200));
        String padding = "x".repeat(1 << 20);
        ids("e", 40).forEach(id -> {
            var unused =
                    compressing.send(record(0, "k", credit(id, "1,\"note\":\"" + padding + "\""), "note", padding));
        });
        compressing.flush();
        Instance instance = start();
        drain();

        assertThat(effects()).isEqualTo(ids("e", 40));
        assertThat(instance.replayAll()).isEqualTo(new Tally(0, 40, 0, 0));
    }

    @Scenario
    void aCorrectedEventTakesThePlaceOfItsMalformedSelfAndWhatWasHeldFollows() {
        send("k", credit("a", "1.5"));
        send("k", credit("b", 1));
        Instance instance = start();
        drain();
        assertThat(parked()).containsExactly("a:malformed", "b:held");

        send(List.of(record(0, "k", credit("c", 1)), record(0, "k", credit("a", 2)), record(0, "k", credit("d", 1))));
        drain();

        assertThat(effects()).containsExactly("a", "b", "c", "d");
        assertThat(parked()).isEmpty();
        assertThat(instance.replayAll()).isEqualTo(new Tally(0, 5, 0, 0));
    }

    @Scenario
    void aRecordThatWasTooLargeIsCorrectedByASmallerOne() {
        send("k", credit("a", "1,\"note\":\"" + "x".repeat(RecordReader.MAX_BYTES) + "\""));
        send("k", credit("a", 1));
        start();
        drain();

        assertThat(effects()).containsExactly("a");
        assertThat(parked()).isEmpty();
    }

    @Scenario
    void aCorrectionInTheSameBatchKeepsItsPlaceBehindAnEarlierFailure() {
        send("k", "{\"eventId\":\"first\",\"type\":\"debit\"}");
        send("k", "{\"amount\":1,\"amount\":2,\"eventId\":\"a\",\"type\":\"credit\"}");
        send("k", credit("b", 1));
        send("k", credit("a", 2));
        start();
        drain();

        assertThat(parked()).containsExactly("first:unknown-type", "a:held", "b:held");
    }

    @Scenario
    void aMalformedCopyOfAnAppliedEventHoldsNothing() {
        send("k", credit("a", 2));
        send("k", credit("a", "1.5"));
        send("k", credit("b", 1));
        start();
        drain();

        assertThat(effects()).containsExactly("a", "b");
        assertThat(parked()).containsExactly("a:malformed");
    }

    @Scenario
    void whileADeserializersRegistryIsDownNothingIsParked() {
        AtomicBoolean down = new AtomicBoolean(true);
        AtomicInteger refusals = new AtomicInteger();
        Deserializer<Credit> registry = (topic, bytes) -> {
            if (down.get()) {
                refusals.incrementAndGet();
                throw new SerializationException("no schema", new ConnectException());
            }
            return new Credit(Long.parseLong(new String(bytes, StandardCharsets.UTF_8).substring(1)));
        };
        send("1", "#4", "ce_id", "a", "ce_type", "credit");
        send("2", "#four", "ce_id", "b", "ce_type", "credit");
        Instance instance = start(
                (consumer, jdbc) -> consumer.deserializer(registry, credit -> "{\"amount\":" + credit.amount() + "}")
                        .on("credit", Credit.class, event -> book(event, jdbc)));
        instance.awaitTrouble(Trouble.Kind.STUCK);
        assertThat(refusals).hasValueGreaterThan(1);
        assertThat(parked()).isEmpty();

        down.set(false);
        drain();
        assertThat(effects()).containsExactly("a");
        assertThat(parked()).containsExactly("b:malformed");
    }

    @Scenario
    void abortedRecordsAreNeverAppliedAndLagReachesZeroPastACommitMarker() {
        topic(1);
        var transactional = newProducer(Map.of("transactional.id", name));
        transactional.initTransactions();
        for (String id : List.of("aborted", "committed")) {
            transactional.beginTransaction();
            var unused = transactional.send(record(0, "k", credit(id, 1)));
            transactional.flush();
            if (id.equals("aborted")) {
                transactional.abortTransaction();
            } else {
                transactional.commitTransaction();
            }
        }
        patiently().until(() -> end() == 4);
        Instance instance = start();
        drain();

        assertThat(effects()).containsExactly("committed");
        patiently()
                .until(() -> instance.consumer().lag().stream()
                        .map(PartitionLag::checkpoint)
                        .toList()
                        .equals(List.of(4L)));
        assertThat(instance.consumer().lag().get(0).lag()).isZero();
        assertThat(instance.tally()).isEqualTo(new Tally(1, 0, 0, 0));
    }

    private static void assertNotBroken(AtomicBoolean broken) {
        if (broken.get()) {
            throw new IllegalStateException("broken");
        }
    }
}
