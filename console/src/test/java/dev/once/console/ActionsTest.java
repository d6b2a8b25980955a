package dev.once.console;

import static dev.once.console.Shop.broken;
import static dev.once.console.Shop.carryOut;
import static dev.once.console.Shop.effects;
import static dev.once.console.Shop.erp;
import static dev.once.console.Shop.get;
import static dev.once.console.Shop.jdbc;
import static dev.once.console.Shop.number;
import static dev.once.console.Shop.order;
import static dev.once.console.Shop.post;
import static dev.once.console.Shop.settle;
import static dev.once.console.Shop.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.once.stack.sandbox.Faults;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ActionsTest {

    @AfterEach
    void tidy() {
        Shop.tidy();
    }

    @Test
    void aDryRunChangesNoRowAndCountsAsTheRealRunDoes() {
        park("dry", 3);
        List<String> before = everyRow();

        JsonNode preview = post("redrive?reason=failed");
        for (String other : List.of(
                "discard?all=true",
                "replay?consumer=orders",
                "rebuild?consumer=likes",
                "resend?all=true",
                "skip?all=true")) {
            assertThat(post(other).at("/outcome/dryRun").asBoolean()).isTrue();
        }

        assertThat(everyRow()).isEqualTo(before);
        assertThat(preview.path("command").asString()).isEqualTo("once redrive --reason failed --execute");
        assertThat(carryOut("redrive", "reason=failed&actor=night-shift")).isEqualTo(preview.at("/outcome/counts"));
        assertThat(effects("dry")).containsExactly("dry-1", "dry-2", "dry-3");
        JsonNode audited = get("audit").at("/entries/0");
        assertThat(audited.path("actor").asString()).isEqualTo("night-shift");
        assertThat(audited.path("result").asString()).startsWith("done: 3 applied");
    }

    @Test
    void aDiscardCoversNothingThatCameAfterItsPreview() {
        park("seen", 1);
        String until = post("discard?all=true").path("command").asString().replaceAll(".*--until (\\S+).*", "$1");
        park("unseen", 1);

        assertThat(carryOut("discard", "all=true&until=" + until)
                        .path("discarded")
                        .asLong())
                .isEqualTo(1);
        assertThat(get("parked").findValuesAsString("eventId")).containsExactly("unseen-1");
        assertThat(get("trace?id=seen-1").findValuesAsString("outcome")).containsExactly("discarded");
        assertThat(get("applied?key=seen").path("events")).isEmpty();
    }

    @Test
    void discardingAConflictByItsIdNeverTakesTheRealEventAlong() {
        park("twin", 1);
        order("twin-1", "other", "different");
        settle();

        assertThat(Shop.api("POST", "discard?id=twin-1&execute=true").body()).contains("--row or --reason");
        carryOut("discard", "id=twin-1&reason=conflict");
        assertThat(get("parked").path("events").findValuesAsString("reason")).containsExactly("failed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redrive?                              | ids, a filter, or --all
            discard?all=true&reson=failed         | --reson does not apply
            discard?consumer=orders&key=          | --key is empty
            discard?all=false                     | all can only be true
            redrive?consumer=ordres               | [orders, likes]
            redrive?reason=broken                 | A reason is one of
            resend?id=17                          | not a message id
            pause?destination=crm                 | no destination named
            pause?                                | with one of
            replay?all=true                       | --all does not apply
            replay?consumer=orders&from=1:9&to=1:2 | --from is after --to
            """)
    void whatIsUnclearIsRefusedAndLeavesNoTrace(String request, String message) {
        long audited = number("select count(*) from once.audit");

        var answer = Shop.api("POST", request + "&execute=true");

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(answer.body()).contains(message);
        assertThat(number("select count(*) from once.audit")).isEqualTo(audited);
    }

    @Test
    void likeFailuresFallIntoOneGroupThatCanBeActedOn() {
        broken.addAll(List.of("tea", "jam"));
        order("g-1", "g-1", "tea");
        order("g-22", "g-22", "tea");
        order("g-3", "g-3", "jam");
        settle();
        broken.clear();
        JsonNode groups = get("parked").path("groups");

        assertThat(groups.findValuesAsString("count")).containsExactly("2", "1");
        carryOut(
                "redrive",
                "cause=" + groups.at("/0/cause").asString().replace("#", "%23").replace(' ', '+'));
        assertThat(get("parked").findValuesAsString("eventId")).containsExactly("g-3");
    }

    @Test
    void aRequestThatIsSentTwiceStartsOneJob() {
        post("redrive?all=true&execute=true&job=sent-twice");
        Shop.ended("sent-twice");
        park("later", 1);

        assertThat(post("redrive?all=true&execute=true&job=sent-twice")
                        .at("/job/status")
                        .asString())
                .isEqualTo("done");
        assertThat(number("select count(*) from once.audit where job = 'sent-twice'"))
                .isEqualTo(1);
        assertThat(effects("later")).isEmpty();
    }

    @Test
    void aCancelledJobStopsAfterItsStep() {
        broken.add("bad");
        order("halt-1", "halt", "bad");
        Shop.publish("likes", "k", "not JSON");
        settle();
        broken.clear();
        Shop.brake.lock();
        try {
            post("redrive?all=true&execute=true&job=to-be-cancelled");
            until(Shop.brake::hasQueuedThreads);
            post("cancel?job=to-be-cancelled");
            // Two renewals of the lease, so the runner has heard of it.
            for (int i = 0; i < 2; i++) {
                String lease = lease("to-be-cancelled");
                until(() -> !lease("to-be-cancelled").equals(lease));
            }
        } finally {
            Shop.brake.unlock();
        }

        assertThat(Shop.ended("to-be-cancelled").path("status").asString()).isEqualTo("cancelled");
        assertThat(effects("halt")).containsExactly("halt-1");
        assertThat(number("select attempts from once.parked_event")).isEqualTo(1);
    }

    @Test
    void anUnknownDeliveryIsResentOnlyOnAnOperatorsWordAndUnderItsFirstId() {
        erp.faults(Faults.seeded(1).losingAnswers(1));
        String item = "invoice" + "x".repeat(5_000) + "-end";
        order("lost", "lost", item);
        until(() -> get("deliveries?status=unknown").path("total").asLong() == 1);
        erp.faults(Faults.NONE);
        String id = get("deliveries").at("/deliveries/0/id").asString();
        long repeats = erp.repeats();

        // As an instance leaves it that died in the middle of a resend.
        jdbc.update("""
                insert into once.job (id, service, action, filter, command, actor, status, attempts)
                values ('left-behind', 'shop', 'resend', 'all=true', '', '', 'running', 1)""");
        assertThat(Shop.ended("left-behind").path("error").asString()).contains("cut short");
        assertThat(get("deliveries").at("/deliveries/0/status").asString()).isEqualTo("unknown");

        assertThat(post("resend?id=" + id).at("/warnings/0").asString()).contains("does not deduplicate");
        carryOut("resend", "id=" + id);
        until(() ->
                get("trace?id=" + id).findValuesAsString("outcome").equals(List.of("applied", "queued", "delivered")));
        assertThat(erp.repeats()).isEqualTo(repeats + 1);
        assertThat(get("trace?id=lost").path("steps"))
                .isEqualTo(get("trace?id=" + id).path("steps"));
        assertThat(Shop.api("GET", "deliveries.csv?status=delivered&key=lost").body())
                .hasLineCount(2)
                .contains(item);
    }

    @Test
    void aMessageThatBecameUnknownAfterThePreviewIsLeftAlone() {
        erp.faults(Faults.seeded(1).losingAnswers(1));
        order("asked", "one-key", "invoice");
        order("unasked", "one-key", "invoice");
        settle();
        until(() -> get("deliveries?status=unknown").path("total").asLong() == 1);
        String asOf = post("mark-delivered?all=true").path("command").asString().replaceAll(".*--as-of (\\S+).*", "$1");

        assertThat(carryOut("mark-delivered", "as-of=" + asOf).path("marked").asLong())
                .isEqualTo(1);
        until(() -> get("deliveries?status=unknown").path("total").asLong() == 1);
        erp.faults(Faults.NONE);
        assertThat(carryOut("mark-delivered", "as-of=" + asOf).path("marked").asLong())
                .isZero();
    }

    @Test
    void anExportHoldsNoFormulaAndNoEscape() {
        broken.add("bad");
        order("=1+1", "\033[2J", "bad");
        order("@SUM(A1)", " -2+3", "fine");
        settle();

        assertThat(Shop.api("GET", "parked.csv").body())
                .contains(",'=1+1,", ",\\u001b[2J,")
                .doesNotContain("\033");
        assertThat(Shop.api("GET", "applied.csv?since=1h").body())
                .contains(",'@SUM(A1),", ",' -2+3,")
                .doesNotContain("=1+1");
    }

    @Test
    void anExportOfTheLedgerHasEachEventOnceOverManyPages() {
        jdbc.execute("select once.import_ids('earlier', '', array(select 'old-' || generate_series(1, 60000)))");

        List<String> lines =
                Shop.api("GET", "applied.csv?consumer=earlier").body().lines().toList();

        assertThat(lines.stream().distinct().count()).isEqualTo(60_001).isEqualTo(lines.size());
        assertThat(get("applied?consumer=earlier&limit=7").path("events")).hasSize(7);
        jdbc.update("delete from once.processed_event where event_id like 'old-%'");
    }

    /** The first event fails and the others are held. All would apply now. */
    private static void park(String key, int events) {
        broken.add("bad");
        for (int i = 1; i <= events; i++) {
            order(key + "-" + i, key, i == 1 ? "bad" : "fine");
        }
        settle();
        broken.clear();
    }

    private static String lease(String job) {
        return jdbc.queryForObject("select lease_until::text from once.job where id = ?", String.class, job);
    }

    /** With each row's version. Leases and the counts by the minute move on by themselves. */
    private static List<String> everyRow() {
        return jdbc.queryForList("""
                        select schemaname || '.' || tablename from pg_tables
                        where schemaname not in ('pg_catalog', 'information_schema')
                          and tablename not in ('destination', 'activity') order by 1""", String.class).stream()
                .map(table -> table
                        + jdbc.queryForList(
                                "select xmin::text || t::text from " + table + " t order by 1", String.class))
                .toList();
    }
}
