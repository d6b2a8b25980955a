package dev.once.internal.inbox;

import dev.once.internal.batch.Applier;
import dev.once.internal.batch.BatchResult;
import dev.once.internal.batch.Interruption;
import dev.once.internal.batch.Item;
import dev.once.internal.batch.Setback;
import dev.once.internal.repair.Redriver;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes batches from the backlogs and applies them, until the consumer is shut down. */
final class Worker implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final long IDLE_MILLIS = 20;

    private final String consumer;
    private final Backlogs backlogs;
    private final Applier applier;
    private final Redriver redriver;
    private final Gate gate;
    private final BooleanSupplier running;

    Worker(String consumer, Backlogs backlogs, Applier applier, Redriver redriver, Gate gate, BooleanSupplier running) {
        this.consumer = consumer;
        this.backlogs = backlogs;
        this.applier = applier;
        this.redriver = redriver;
        this.gate = gate;
        this.running = running;
    }

    @Override
    public void run() {
        while (running.getAsBoolean()) {
            try {
                if (!gate.isOpen()) {
                    Thread.sleep(IDLE_MILLIS);
                    continue;
                }
                Backlogs.Batch batch = backlogs.take(applier.batchSize(), IDLE_MILLIS);
                if (batch != null) {
                    apply(batch);
                }
            } catch (InterruptedException | RuntimeException | Error e) {
                gate.stop(e);
            }
        }
    }

    private void apply(Backlogs.Batch batch) {
        Setback setback = null;
        try {
            applier.apply(batch.items, true, new Applier.Listener() {
                @Override
                public void committed(List<Item> items, BatchResult result) {
                    backlogs.committed(batch, items);
                    gate.count(result);
                    redriver.release(result.freedKeys(), this::wantsMore);
                }

                @Override
                public boolean wantsMore() {
                    return running.getAsBoolean() && gate.isOpen() && backlogs.isCurrent(batch);
                }
            });
        } catch (Setback e) {
            LOG.warn("Consumer {} will try again from {}: {}", consumer, batch.next(), e.getMessage());
            setback = e;
        } catch (Interruption e) {
            if (e.partitionOutOfStep() == null) {
                gate.pause();
            } else {
                backlogs.displace(e.partitionOutOfStep());
            }
        } catch (RuntimeException | Error e) {
            // Before the batch goes back, or another worker would take it.
            gate.stop(e);
        } finally {
            backlogs.release(batch, setback);
        }
    }
}
