package dev.once.console.action;

import dev.once.console.delivery.Messages;
import dev.once.console.filter.Filter;
import dev.once.console.host.Host;
import dev.once.console.job.Outcome;
import dev.once.console.job.Work;
import dev.once.console.parked.ParkedEvents;
import dev.once.internal.batch.Tally;
import dev.once.internal.inbox.RunningConsumer;
import dev.once.internal.outbox.DeliveryAction;
import dev.once.internal.outbox.DeliveryFilter;
import dev.once.internal.parking.Selection;
import dev.once.internal.repair.Progress;
import dev.once.internal.repair.Rebuilder;
import dev.once.internal.repair.Redriver;
import dev.once.internal.repair.Repairs;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Carries an action out on the engine, or rehearses it. */
public final class Actions implements Work {
    private final Host host;

    public Actions(Host host) {
        this.host = host;
    }

    @Override
    public Outcome carryOut(String action, Filter filter, Watcher watcher) {
        return run(Action.labelled(action), filter, true, watcher);
    }

    // A message that was resent may be unknown again by now, and a second resend could be a second effect.
    // A record that a discard released may have failed by now, and match a filter that no one meant for it.
    @Override
    public boolean isRepeatable(String action) {
        return EnumSet.of(Action.REDRIVE, Action.REPLAY, Action.REBUILD).contains(Action.labelled(action));
    }

    Outcome run(Action action, Filter filter, boolean execute, Watcher watcher) {
        if (action.isOnMessages(filter)) {
            return onMessages(DeliveryAction.valueOf(action.name()), Messages.selection(filter), execute, watcher);
        }
        return switch (action) {
            case PAUSE, RESUME -> new Switches(host).turn(filter, action == Action.PAUSE);
            case SKIP -> new Switches(host).skip(filter, execute);
            case REPLAY -> replay(filter, execute, watcher);
            case REBUILD -> rebuild(filter, execute, watcher);
            default -> new ParkedRun(action == Action.DISCARD, execute, watcher).over(filter);
        };
    }

    private Outcome onMessages(DeliveryAction action, DeliveryFilter selection, boolean execute, Watcher watcher) {
        String name = switch (action) {
            case RESEND -> "resent";
            case MARK_DELIVERED -> "marked";
            case DISCARD -> "discarded";
        };
        long total = host.deliveries().count(action, selection);
        long count = execute
                ? host.deliveries()
                        .apply(
                                action,
                                selection,
                                done -> watcher.step(Outcome.of(false, Map.of(name, done)), done, total))
                : total;
        return Outcome.of(!execute, Map.of(name, count));
    }

    private Outcome replay(Filter filter, boolean execute, Watcher watcher) {
        Tally result = repairs(filter)
                .replayer()
                .replay(
                        Ranges.of(filter),
                        execute,
                        (tally, done, total) -> watcher.step(Outcome.of(!execute, counts(tally)), done, total));
        return Outcome.of(!execute, counts(result));
    }

    private Outcome rebuild(Filter filter, boolean execute, Watcher watcher) {
        Rebuilder.Report report = repairs(filter)
                .rebuilder()
                .rebuild(
                        execute,
                        (tally, done, total) ->
                                watcher.step(Outcome.of(!execute, Map.of("projected", tally.applied())), done, total));
        String note =
                report.swapped() ? "The live tables now hold the rebuilt rows." : "The live tables are untouched.";
        return new Outcome(!execute, Map.of("projected", report.events()), List.of(note), report.differences());
    }

    private Repairs repairs(Filter filter) {
        return host.consumersOf(filter).get(0).repairs();
    }

    private static Map<String, Long> counts(Tally tally) {
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("applied", tally.applied());
        counts.put("duplicate", tally.duplicate());
        counts.put("ignored", tally.ignored());
        counts.put("parked", tally.parked());
        return counts;
    }

    /** A redrive or a discard over several consumers, counted as one. */
    private final class ParkedRun {
        private final boolean discards;
        private final boolean execute;
        private final Watcher watcher;
        private Tally tally = Tally.ZERO;
        private long discarded;
        private long passed;
        private boolean wanted = true;

        ParkedRun(boolean discards, boolean execute, Watcher watcher) {
            this.discards = discards;
            this.execute = execute;
            this.watcher = watcher;
        }

        Outcome over(Filter filter) {
            Selection selection = ParkedEvents.selection(filter);
            for (RunningConsumer consumer : host.consumersOf(filter)) {
                if (wanted) {
                    one(consumer.repairs().redriver(), selection);
                }
            }
            return outcome(tally, discarded);
        }

        private void one(Redriver redriver, Selection selection) {
            long before = passed;
            Progress progress = (soFar, done, total) -> {
                passed = before + done;
                // What a discard passes is either discarded or released, and the tally has the released.
                Outcome outcome = outcome(plus(soFar), discarded + Math.max(0, done - soFar.records()));
                wanted = watcher.step(outcome, passed, before + total);
                return wanted;
            };
            if (discards) {
                Redriver.Discarded result = redriver.discard(selection, execute, progress);
                discarded += result.discarded();
                tally = plus(result.released());
            } else {
                tally = plus(redriver.redrive(selection, execute, progress));
            }
        }

        private Tally plus(Tally more) {
            return new Tally(
                    tally.applied() + more.applied(),
                    tally.duplicate() + more.duplicate(),
                    tally.ignored() + more.ignored(),
                    tally.parked() + more.parked());
        }

        private Outcome outcome(Tally tried, long dropped) {
            Map<String, Long> counts = new LinkedHashMap<>();
            if (discards) {
                counts.put("discarded", dropped);
            }
            counts.putAll(counts(tried));
            return Outcome.of(!execute, counts);
        }
    }
}
