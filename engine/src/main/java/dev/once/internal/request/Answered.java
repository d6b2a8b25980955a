package dev.once.internal.request;

/** Ends a request with an answer that is not its controller's. It never reaches the application's error handlers. */
final class Answered extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Answer answer;
    private final Verdict verdict;

    Answered(Answer answer, Verdict verdict) {
        super(verdict.name(), null, false, false);
        this.answer = answer;
        this.verdict = verdict;
    }

    Answer answer() {
        return answer;
    }

    Verdict verdict() {
        return verdict;
    }
}
