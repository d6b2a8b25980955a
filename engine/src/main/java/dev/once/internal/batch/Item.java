package dev.once.internal.batch;

import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.PackedHeaders;
import dev.once.internal.envelope.Reading;
import dev.once.internal.envelope.RecordReader;
import dev.once.internal.parking.ParkedRecord;
import dev.once.internal.position.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record on its way through the engine. It keeps what has been learned of it from one attempt to the next. */
public final class Item {
    private static final long NONE = -1;

    private final KafkaRecord record;
    private final long parkedId;
    private final long follows;
    private final @Nullable Integer leaderEpoch;
    private final boolean marker;
    private @Nullable Reading reading;
    private @Nullable String failure;

    private Item(KafkaRecord record, long parkedId, long follows, @Nullable Integer leaderEpoch, boolean marker) {
        this.record = record;
        this.parkedId = parkedId;
        this.follows = follows;
        this.leaderEpoch = leaderEpoch;
        this.marker = marker;
    }

    /** A record that moves its checkpoint, which must have come as far as {@code follows}. */
    public static Item live(KafkaRecord record, long follows, @Nullable Integer leaderEpoch) {
        return new Item(record, NONE, follows, leaderEpoch, false);
    }

    /** Moves a checkpoint past offsets that hold no record: commit markers and aborted transactions. */
    public static Item marker(Position to, long follows) {
        KafkaRecord nothing = new KafkaRecord(to.partition(), to.offset() - 1, 0, null, null, PackedHeaders.NONE);
        return new Item(nothing, NONE, follows, to.leaderEpoch(), true);
    }

    /** A record that is read again, and leaves its checkpoint where it is. */
    public static Item replayed(KafkaRecord record) {
        return new Item(record, NONE, NONE, null, false);
    }

    public static Item parked(ParkedRecord parked) {
        return new Item(parked.record(), parked.row().id(), NONE, null, false);
    }

    /** Splits items wherever the partition changes. A live batch has one run for each of its partitions. */
    public static List<List<Item>> runs(List<Item> items) {
        List<List<Item>> runs = new ArrayList<>();
        for (int from = 0, to = 1; from < items.size(); to++) {
            if (to == items.size()
                    || !items.get(to)
                            .record
                            .partition()
                            .equals(items.get(from).record.partition())) {
                runs.add(items.subList(from, to));
                from = to;
            }
        }
        return runs;
    }

    public KafkaRecord record() {
        return record;
    }

    /** Where reading goes on after this record. */
    public Position after() {
        return new Position(record.partition(), record.offset() + 1, leaderEpoch);
    }

    /** Reads the whole record, unless that has been done. */
    public Reading read(RecordReader reader) {
        return read(reader, false);
    }

    Reading read(RecordReader reader, boolean skims) {
        if (reading == null || (!skims && reading instanceof Reading.Skimmed)) {
            try {
                reading = skims ? reader.skim(record) : reader.read(record);
            } catch (RuntimeException e) {
                String why = failure;
                if (why == null) {
                    throw e;
                }
                reading = new Reading.Malformed(why, null, null);
            }
        }
        return reading;
    }

    /** Has the next attempt park this record without calling its handler. */
    public void fail(String why) {
        failure = why;
    }

    Reading reading() {
        return Objects.requireNonNull(reading);
    }

    @Nullable
    String failure() {
        return failure;
    }

    boolean isLive() {
        return follows != NONE;
    }

    long follows() {
        return follows;
    }

    boolean isMarker() {
        return marker;
    }

    boolean isParked() {
        return parkedId != NONE;
    }

    public long parkedId() {
        return parkedId;
    }
}
