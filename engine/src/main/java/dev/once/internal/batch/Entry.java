package dev.once.internal.batch;

import dev.once.internal.envelope.Envelope;
import dev.once.internal.envelope.KafkaRecord;
import dev.once.internal.envelope.Reading;
import dev.once.internal.parking.ParkedRow;
import dev.once.internal.parking.ParkingWrites.Verdict;
import dev.once.internal.parking.Reason;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one transaction decides for one item. It is forgotten if the transaction rolls back. */
final class Entry {

    enum Fate {
        /** New, and not yet given to the handler. */
        OPEN,
        /** Parked as waiting, and at hand in case an event of its key is applied. */
        DORMANT,
        APPLIED,
        DUPLICATE,
        IGNORED,
        PARKED
    }

    /** New records stand behind every parked one. */
    private static final long FIRST_NEW_PLACE = Long.MAX_VALUE / 2;

    final Item item;
    Reading reading;
    final @Nullable ParkedRow row;
    /** Where the item stands in its batch, or -1 for a waiting record that was brought in. */
    final int index;
    /** Its place in the order of its key: the id of its parked row, if it has or inherits one. */
    long place;

    Fate fate = Fate.OPEN;
    /** Whether the ledger row of its event is its own. */
    boolean claimed;

    boolean holds;
    private @Nullable Reason reason;
    private String error = "";

    Entry(Item item, int index, @Nullable ParkedRow row) {
        this.item = item;
        this.reading = item.reading();
        this.row = row;
        this.index = index;
        this.place = row == null ? FIRST_NEW_PLACE + index : row.id();
        this.claimed = row != null && row.claims(reading.envelope());
    }

    KafkaRecord record() {
        return item.record();
    }

    Envelope envelope() {
        return Objects.requireNonNull(reading.envelope());
    }

    boolean hasOldPlace() {
        return place < FIRST_NEW_PLACE;
    }

    /** Whether its claim is yet to be written. */
    boolean claimsNow() {
        return claimed && (row == null || !row.claims(reading.envelope()));
    }

    /** Whether it has, or will have, a part in the order of its key. */
    boolean takesTurn() {
        return fate == Fate.OPEN || fate == Fate.DORMANT || holds;
    }

    boolean isParkedAs(Reason why) {
        return fate == Fate.PARKED && reason == why;
    }

    void park(Reason why, String detail, boolean holdsItsKey) {
        fate = Fate.PARKED;
        reason = why;
        error = detail;
        holds = holdsItsKey && record().key() != null;
    }

    Verdict verdict() {
        return new Verdict(place, record(), reading, Objects.requireNonNull(reason), error, holds, claimed);
    }
}
