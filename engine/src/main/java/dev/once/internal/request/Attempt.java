package dev.once.internal.request;

import dev.once.internal.outbox.SentMessages;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;

/** One request's dealings with its key: it claims the key, and then commits, refuses or just closes. */
final class Attempt implements AutoCloseable {
    private final Means means;
    private final KeyedRequest request;
    private final Endpoint endpoint;

    private boolean leading;
    private Gate.@Nullable Pass pass;
    private @Nullable TransactionStatus transaction;
    private @Nullable StoredKey stored;

    /** What all attempts share. */
    record Means(PlatformTransactionManager transactions, Committer committer, KeyTable keys, Twins twins, Gate gate) {}

    Attempt(Means means, KeyedRequest request, Endpoint endpoint) {
        this.means = means;
        this.request = request;
        this.endpoint = endpoint;
    }

    /**
     * On return, this thread is in a transaction that holds the key, and nothing is stored under the key.
     *
     * @throws Answered if the key is used, or stays busy
     */
    void claim() {
        try (Twins.Wait wait = means.twins().startWait()) {
            lead(wait);
            while (true) {
                // The last look is always the database's, whatever the gate says.
                boolean last = wait.isOver();
                if (pass == null) {
                    pass = means.gate().enter(request.id());
                }
                if ((pass != null || last) && tryToLock()) {
                    return;
                } else if (last) {
                    throw new Answered(Answer.stillRunning(), Verdict.BUSY);
                }
                wait.pause();
            }
        }
    }

    private void lead(Twins.Wait wait) {
        while (!leading) {
            CompletableFuture<@Nullable StoredKey> leader = means.twins().tryToLead(request.id());
            leading = leader == null;
            if (leader != null) {
                StoredKey outcome = wait.forOutcome(leader);
                if (outcome != null) {
                    throw seen(outcome);
                } else if (wait.isOver()) {
                    throw new Answered(Answer.stillRunning(), Verdict.BUSY);
                }
            }
        }
    }

    private boolean tryToLock() {
        transaction = means.transactions().getTransaction(null);
        KeyTable.Claim claim = means.keys().claim(request);
        stored = claim.stored();
        if (stored == null && claim.locked()) {
            return true;
        }
        rollBack();
        if (stored != null) {
            throw seen(stored);
        }
        return false;
    }

    private Answered seen(StoredKey first) {
        if (!first.fingerprint().equals(request.fingerprint())) {
            String why = "This key was used for another request. Send that one again, or use a new key.";
            return new Answered(Answer.problem(HttpStatus.UNPROCESSABLE_CONTENT, why), Verdict.CONFLICT);
        }
        return new Answered(
                endpoint.replays()
                        ? first.answer().with("Idempotent-Replayed", "true")
                        : Answer.problem(HttpStatus.CONFLICT, "This request was received before."),
                Verdict.DUPLICATE);
    }

    /** Makes JPA write now, so that a failure is the controller's and the answer shows generated values. */
    void flush() {
        if (transaction != null && !transaction.isRollbackOnly()) {
            transaction.flush();
        }
    }

    /** Commits the request's writes with its answer. */
    void commit(Answer answer, @Nullable Resource resource) {
        boolean awaited = resource != null && resource.awaited();
        store(awaited ? StoredKey.Status.PROCESSING : StoredKey.Status.SUCCEEDED, answer, resource);
    }

    /**
     * Stores the answer, and none of the request's writes. A savepoint would not do: it cannot undo JPA's rollback-only
     * mark, or the callbacks that the refused work has left for the commit. A twin on another instance may take the key
     * between the two transactions. Its answer then counts, and this one, which no one has seen, is dropped.
     *
     * @throws Answered if a twin took the key
     */
    void refuse(Answer answer) {
        rollBack();
        claim();
        store(StoredKey.Status.FAILED, answer, null);
    }

    private void store(StoredKey.Status status, Answer answer, @Nullable Resource resource) {
        StoredKey key = new StoredKey(request.fingerprint(), status, answer);
        var row = new KeyTable.Row(request, key, endpoint.keepFor(), resource, SentMessages.queuedInThisTransaction());
        means.committer()
                .commit(
                        Objects.requireNonNull(transaction),
                        andCommit -> means.keys().insert(row, andCommit));
        stored = key;
    }

    /** The final answer in place of a provisional one that this attempt stored, if it comes soon enough. */
    @Nullable
    Answer awaitSettlement() {
        try (Twins.Wait wait = means.twins().startWait()) {
            while (!wait.isOver()) {
                wait.pause();
                StoredKey now = means.keys().find(request);
                if (now != null && now.status() != StoredKey.Status.PROCESSING) {
                    return now.answer();
                }
            }
            return null;
        }
    }

    void rollBack() {
        TransactionStatus open = transaction;
        transaction = null;
        if (open != null && !open.isCompleted()) {
            means.transactions().rollback(open);
        }
    }

    /** Rolls back what is not committed, and lets the twins go on. */
    @Override
    public void close() {
        try {
            rollBack();
        } finally {
            if (leading) {
                leading = false;
                means.twins().finish(request.id(), stored);
            }
            Gate.Pass held = pass;
            pass = null;
            if (held != null) {
                held.leave(stored != null);
            }
        }
    }
}
