package dev.once.cli.demo;

import static dev.once.cli.demo.Traffic.Kind.CONFLICT;
import static dev.once.cli.demo.Traffic.Kind.DUPLICATE;
import static dev.once.cli.demo.Traffic.Kind.NEW_OTHER;
import static dev.once.cli.demo.Traffic.Kind.NEW_STOCK;

import dev.once.cli.Cleanup;
import dev.once.cli.Progress;
import dev.once.cli.publish.Publisher;
import dev.once.cli.up.Service;
import dev.once.shop.model.Topics;
import dev.once.stack.LocalStack;
import dev.once.stack.Ports;
import dev.once.stack.sandbox.Partner;
import dev.once.stack.sandbox.SandboxPartner;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** The demo's story, from the start of its stack to the check. */
final class DemoRun {

    private final PrintWriter out;
    private final long startedAt = System.nanoTime();
    private final LocalStack stack;
    private final Partner erp;
    private final Service consumer;
    private final Publisher publisher;
    private final Connection connection;
    private final Tables tables;
    private final Traffic traffic;
    private long sent;

    DemoRun(Traffic.Source source, Cleanup cleanup, PrintWriter out) throws SQLException {
        this.out = out;
        say("Starting a throwaway Kafka and PostgreSQL");
        stack = cleanup.add(LocalStack.builder().build()).start();
        publisher = cleanup.add(Publisher.to(stack.bootstrapServers()));
        publisher.createMissing(Topics.ALL);
        say("Starting the consumer and a sandbox ERP");
        erp = cleanup.add(SandboxPartner.named("erp").deduplicating(true).start());
        consumer = cleanup.add(new Service("consumer", stack, Ports.free()));
        consumer.quickStart().with(erp.settings()).start();
        connection = cleanup.add(stack.database("consumer").connect());
        tables = new Tables(connection);
        traffic = new Traffic(source, publisher.timestamp());
    }

    Summary run() throws SQLException {
        consumer.awaitReady();
        say(
                "Publishing %,d records, %,d of them duplicates",
                traffic.count(Traffic.Kind.values()), traffic.count(DUPLICATE));
        deliver(NEW_STOCK);
        deliverThroughAKill(NEW_OTHER, DUPLICATE);
        // Last, since of two versions on different partitions either could come first.
        deliver(CONFLICT);
        Counts delivery =
                new Counts(sent, tables.applied(), sent - tables.applied() - tables.parked(), tables.parked());
        Counts replay = replay();
        say("Waiting for the ERP to have every voucher");
        await("the ERP has %,d vouchers", tables::deliveredToErp, tables.vouchers());
        say("Checking every row against the model");
        return check(delivery, replay);
    }

    private void deliver(Traffic.Kind kind) {
        traffic.forEachRecord(record -> sent = publisher.send(record), kind);
        awaitCommitted(sent);
    }

    private void deliverThroughAKill(Traffic.Kind... kinds) {
        long before = sent;
        long count = traffic.count(kinds);
        traffic.forEachRecord(
                record -> {
                    if (sent == before + count * 3 / 4) {
                        awaitCommitted(before + count / 4);
                        killAndRestart();
                    }
                    sent = publisher.send(record);
                },
                kinds);
        awaitCommitted(sent);
    }

    private void killAndRestart() {
        consumer.process().kill();
        say("Killed the consumer with SIGKILL, with %,d records committed. Restarting it", tables.committed());
        consumer.start();
    }

    private Counts replay() {
        consumer.awaitReady();
        say("Replaying every topic from its start, by resetting the groups' offsets");
        consumer.close();
        GroupOffsets.resetToStart(stack.bootstrapServers(), List.of(Topics.STOCK, Topics.ORDERS, Topics.LIKES));
        consumer.start();
        consumer.awaitReady();
        await("replayed %,d records", () -> Counts.scrape(consumer.url()).read(), sent);
        return Counts.scrape(consumer.url());
    }

    private Summary check(Counts delivery, Counts replay) throws SQLException {
        ShopModel model = ShopModel.following(connection);
        traffic.forEachEvent(model::apply, NEW_STOCK);
        traffic.forEachEvent(model::apply, NEW_OTHER);
        List<String> differences = new ArrayList<>(model.differences(connection));
        compare(differences, "events applied", tables.applied(), traffic.count(NEW_STOCK, NEW_OTHER) - model.parked());
        compare(differences, "records parked", tables.parked(), traffic.count(CONFLICT) + model.parked());
        compare(differences, "events applied by the replay", replay.applied(), 0);
        compare(differences, "vouchers booked by the ERP", erp.effects(), model.orders.vouchers.size());
        NoLedger noLedger = new NoLedger(model);
        traffic.forEachEvent((event, time) -> noLedger.count(event), Traffic.Kind.values());
        return new Summary(
                delivery,
                replay,
                tables.parkedByReason(),
                tables.totals(),
                noLedger.totals(),
                erp.requests(),
                erp.effects(),
                differences);
    }

    private static void compare(List<String> differences, String what, long found, long expected) {
        if (found != expected) {
            differences.add(what + ": " + found + ", and the model has " + expected);
        }
    }

    private void awaitCommitted(long count) {
        publisher.flush();
        await("committed %,d records", tables::committed, count);
    }

    /** The time limit is on each step forward, so a large file may take as long as it needs. */
    private void await(String format, LongSupplier count, long goal) {
        Progress progress = new Progress(out, "       " + format);
        for (long reached = count.getAsLong(); reached < goal; reached = count.getAsLong()) {
            long last = reached;
            progress.reached(last);
            consumer.process().await(() -> count.getAsLong() > last);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void say(String format, Object... values) {
        double seconds = (System.nanoTime() - startedAt) / 1e9;
        out.printf(Locale.ROOT, "%5.1f s  %s%n", seconds, String.format(Locale.ROOT, format, values));
    }
}
