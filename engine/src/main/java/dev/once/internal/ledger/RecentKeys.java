package dev.once.internal.ledger;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Spares a large batch most of its ledger probe. Copies mostly follow their event closely, so while that holds, only
 * keys that this instance has met lately are looked up. It is a guess and never the judge: a claim that was guessed
 * wrong breaks the unique index, and its batch runs again with every key looked up. Safe for several threads.
 */
public final class RecentKeys {
    // A small batch gains nothing worth a rollback.
    private static final int SMALLEST_GUESS = 1_000;
    // Two Bloom filters of 2 MB, which forget in turn.
    private static final int WORDS = 1 << 18;
    private static final int KEYS_A_FILTER = 4 * WORDS;
    private static final long FIRST_PROOF = 5_000;
    private static final long LONGEST_PROOF = 5_000_000;

    private long[] newer = new long[WORDS];
    private long[] older = new long[WORDS];
    private int added;
    // How many keys have been looked up since one was found that the filters did not know, and how many it takes.
    private long unsurprising;
    private long proof = FIRST_PROOF;
    private boolean guessing;

    /**
     * Finds those of the sorted keys that are in the ledger, or guesses that they are not.
     *
     * @param mayGuess whether the key at an index will be claimed if it is not found; asked for only when guessing
     */
    public Map<UUID, Long> find(
            List<UUID> keys, Supplier<IntPredicate> mayGuess, Function<List<UUID>, Map<UUID, Long>> ledger) {
        BitSet met = meet(keys);
        if (keys.size() >= SMALLEST_GUESS && isGuessing()) {
            IntPredicate willBeClaimed = mayGuess.get();
            List<UUID> doubtful = new ArrayList<>();
            for (int i = 0; i < keys.size(); i++) {
                if (met.get(i) || !willBeClaimed.test(i)) {
                    doubtful.add(keys.get(i));
                }
            }
            return ledger.apply(doubtful);
        }
        Map<UUID, Long> found = ledger.apply(keys);
        boolean surprised = false;
        for (int i = met.nextClearBit(0); i < keys.size() && !surprised; i = met.nextClearBit(i + 1)) {
            surprised = found.containsKey(keys.get(i));
        }
        learn(surprised, keys.size() - met.cardinality());
        return found;
    }

    /** A claim has broken the unique index. Each time, it takes longer before guessing starts again. */
    public synchronized void claimFailed() {
        proof = guessing ? Math.min(LONGEST_PROOF, 8 * proof) : proof;
        learn(true, 0);
    }

    private synchronized boolean isGuessing() {
        return guessing;
    }

    private synchronized void learn(boolean surprised, int strangers) {
        unsurprising = surprised ? 0 : unsurprising + strangers;
        guessing = unsurprising >= proof;
    }

    /** Remembers the keys, and returns the indexes of those that it may have met before. */
    private synchronized BitSet meet(List<UUID> keys) {
        if (added >= KEYS_A_FILTER) {
            older = newer;
            newer = new long[WORDS];
            added = 0;
        }
        BitSet met = new BitSet(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            if (i > 0 && keys.get(i).equals(keys.get(i - 1))) {
                // A copy within the batch says nothing of the ledger.
                met.set(i, met.get(i - 1));
                continue;
            }
            // The second half of a key is a digest, so its bits serve as they are.
            long digest = keys.get(i).getLeastSignificantBits();
            int word = (int) (digest >>> 32) & (WORDS - 1);
            long bits = (1L << digest) | (1L << (digest >>> 6)) | (1L << (digest >>> 12)) | (1L << (digest >>> 18));
            if ((newer[word] & bits) == bits || (older[word] & bits) == bits) {
                met.set(i);
            }
            newer[word] |= bits;
        }
        added += keys.size();
        return met;
    }
}
