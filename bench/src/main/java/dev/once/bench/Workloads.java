package dev.once.bench;

import dev.once.bench.consume.BadInput;
import dev.once.bench.consume.Forms;
import dev.once.bench.consume.Instances;
import dev.once.bench.consume.LargeLedger;
import dev.once.bench.consume.Latency;
import dev.once.bench.consume.LedgerOnce;
import dev.once.bench.consume.LedgerSize;
import dev.once.bench.consume.Likes;
import dev.once.bench.consume.Memory;
import dev.once.bench.consume.OneEvent;
import dev.once.bench.consume.Orders;
import dev.once.bench.consume.Replay;
import dev.once.bench.consume.RoundTrip;
import dev.once.bench.consume.Shapes;
import dev.once.bench.http.Charges;
import dev.once.bench.http.TwinStorms;
import dev.once.bench.operator.BesideLiveTraffic;
import dev.once.bench.operator.Bloat;
import dev.once.bench.operator.Commands;
import dev.once.bench.operator.Lookups;
import dev.once.bench.operator.Redrive;
import dev.once.bench.outbox.DeadPartner;
import dev.once.bench.outbox.SmallHeap;
import dev.once.bench.outbox.ToKafka;
import dev.once.bench.outbox.ToWebhook;
import java.util.ArrayList;
import java.util.List;

/** Every workload, in the order of a full run. */
final class Workloads {

    private Workloads() {}

    static List<Workload> all() {
        List<Workload> all = new ArrayList<>();
        all.add(new Likes());
        all.add(new Orders());
        all.add(OneEvent.ownRows());
        all.add(OneEvent.sharedRows());
        all.add(new Replay());
        all.add(new BadInput());
        all.add(new Forms());
        all.add(new Shapes());
        all.add(new Instances());
        all.add(new LedgerOnce());
        all.add(new RoundTrip());
        all.add(new LedgerSize());
        all.add(new Memory());
        all.add(new Bloat());
        all.add(new Latency());
        all.addAll(List.of(new ToKafka(), new ToWebhook(), new DeadPartner(), new SmallHeap()));
        all.add(new Charges());
        all.add(new TwinStorms());
        all.add(new LargeLedger());
        all.add(new Lookups());
        all.add(new Redrive());
        all.add(new Commands());
        all.add(new BesideLiveTraffic());
        return all;
    }
}
